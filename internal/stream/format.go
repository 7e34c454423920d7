package stream

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"andon/internal/text"
)

// Format is the format of a call's body.
type Format string

// The formats of a call's body. The slack and text formats have one readable line for each event.
const (
	FormatJSON  Format = "json"
	FormatSlack Format = "slack"
	FormatText  Format = "text"
)

// Formats lists every format.
var Formats = []Format{FormatJSON, FormatSlack, FormatText}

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
		return e.Describe()
	default:
		return fmt.Sprintf("%s %s %s", e.Stream, e.Kind, e.Describe())
	}
}

// Text formats the batch as one line for each event, which ends with a link to the event's page on the server.
func (b Batch) Text(serverURL string) string {
	var out strings.Builder
	for _, e := range b.Events {
		out.WriteString(b.textLine(e, serverURL))
	}
	return out.String()
}

func (b Batch) textLine(e Event, serverURL string) string {
	return b.fitLine(b.line(e), strings.NewReplacer(), " "+serverURL+e.PagePath()+"\n")
}

// slackEscaper keeps an event's text from becoming a link or a mention. Slack reads <...> as one of those.
// Some chat services that accept Slack's format also read a bare @name, which a zero-width space prevents.
var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b")

// SlackText is [Batch.Text] in Slack's markup.
func (b Batch) SlackText(serverURL string) string {
	var out strings.Builder
	for _, e := range b.Events {
		out.WriteString(b.slackLine(e, serverURL))
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func (b Batch) slackLine(e Event, serverURL string) string {
	return b.fitLine(b.line(e), slackEscaper, " <"+serverURL+e.PagePath()+"|Open>\n")
}
