package stream

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Format is the format of a call's body.
type Format string

// The formats of a call's body. All but JSON have one readable line for each event.
const (
	FormatJSON    Format = "json"
	FormatSlack   Format = "slack"
	FormatText    Format = "text"
	FormatNtfy    Format = "ntfy"
	FormatDiscord Format = "discord"
)

// Formats lists every format.
var Formats = []Format{FormatJSON, FormatSlack, FormatDiscord, FormatNtfy, FormatText}

// cleanFormat returns the format as it is stored, or an error if it does not suit the receiver.
func (s Settings) cleanFormat() (Format, error) {
	format, err := limit.OneOf("format", string(s.Format), Formats)
	switch {
	case err != nil:
		return "", err
	case s.IsMail() && (format == FormatText || format == DefaultSettings().Format):
		return FormatText, nil
	case s.IsMail():
		return "", errMailFormat
	case s.Receiver != "" && (format == FormatNtfy || format == FormatDiscord):
		return "", fault.Field("format", "format %s needs a url: a command takes json, slack or text", format)
	case format == FormatNtfy && !endsInTopic(s.URL):
		return "", fault.Field("url",
			"url must end in an ntfy topic of up to 64 letters, digits, - and _, such as https://ntfy.sh/my-topic")
	default:
		return format, nil
	}
}

const testKind = "andon/test"

// TestEvent returns the event with which a person tests a subscription. It is never stored, so it has no id.
func TestEvent(subscription, actor string, now time.Time) Event {
	return Event{
		Stream:    "test",
		Kind:      testKind,
		Payload:   json.RawMessage(`{"test":true}`),
		Actor:     actor,
		About:     subscription,
		CreatedAt: now,
	}
}

// line describes an event for a reader who has no other context, such as someone in a chat.
func (b Batch) line(e Event) string {
	// A user can append an event of the test kind, but cannot make it be about a subscription.
	if e.Kind == testKind && e.About != "" {
		return "This is a test of the Andon subscription " + e.About + "."
	}
	switch e.Stream {
	case Board, Imported:
		return text.QuoteTitle(b.Titles[e.TaskID], 100) + ": " + e.Describe()
	case System:
		if b.Outdated {
			return "Delivered late, and out of date: " + e.Describe()
		}
		return e.Describe()
	default:
		return fmt.Sprintf("%s %s %s", e.Stream, e.Kind, e.Describe())
	}
}

// Message formats the batch as one line for each event, in the markup of the subscription's format.
// Each line ends with a link to the event's page on the server.
func (b Batch) Message(serverURL string) string {
	var out strings.Builder
	for _, e := range b.Events {
		out.WriteString(b.linkedLine(e, serverURL))
	}
	return out.String()
}

func (b Batch) linkedLine(e Event, serverURL string) string {
	style := b.Sub.style()
	return style.fit(b.line(e), fmt.Sprintf(style.link, e.Link(serverURL))+"\n")
}

// MessageWithoutLink is [Batch.Message] for the first event alone, for a service that takes its link separately.
func (b Batch) MessageWithoutLink() string {
	return b.Sub.style().fit(b.line(b.Events[0]), "")
}

// maxSubjectChars keeps the subject of a mail to about what a list of mails shows.
const maxSubjectChars = 120

// Subject returns the subject of a mail that holds the batch.
func (b Batch) Subject() string {
	subject := text.Truncate(b.line(b.Events[0]), maxSubjectChars)
	if more := len(b.Events) - 1; more > 0 {
		subject += fmt.Sprintf(" (and %d more)", more)
	}
	return "[Andon] " + breakLinks(subject)
}

// Link returns the address of the event's page. It has no character that would end a link in any markup.
func (e Event) Link(serverURL string) string {
	var link strings.Builder
	for _, c := range []byte(e.PagePath()) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"'()<>[\\]`|", c) >= 0 {
			fmt.Fprintf(&link, "%%%02X", c)
		} else {
			link.WriteByte(c)
		}
	}
	return serverURL + link.String()
}
