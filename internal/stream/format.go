package stream

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"andon/internal/task"
	"andon/internal/text"
)

// Format is the shape of a call's body.
type Format string

// The formats. Slack and Text have a readable line for each event.
const (
	JSON  Format = "json"
	Slack Format = "slack"
	Text  Format = "text"
)

// Formats lists them all.
var Formats = []Format{JSON, Slack, Text}

const testKind = "andon/test"

// TestEvent is a made-up event for a subscription. It is in no log, so it has no id.
func TestEvent(subscription, actor string, now time.Time) Event {
	return Event{Stream: "test", Kind: testKind, Payload: json.RawMessage(`{"test":true}`), Actor: actor, About: subscription, CreatedAt: now}
}

// Describe says in one plain line what the event tells. For a user's event that is its payload.
func (e Event) Describe() string {
	switch e.Stream {
	case Board:
		var detail task.Detail
		_ = json.Unmarshal(e.Payload, &detail) // the kind alone still says something
		return detail.Describe(task.EventKind(e.Kind))
	case Imported:
		return e.describeImported()
	case System:
		return text.Line(noticeIn(e).describe())
	default:
		return text.Line(text.Truncate(string(e.Payload), 300))
	}
}

// Path is the page that shows what the event is about.
func (e Event) Path() string {
	var n Notice
	if e.Stream == System {
		n = noticeIn(e)
	}
	switch link, _ := url.Parse(n.Link); {
	case n.Link != "" && link != nil:
		return link.RequestURI() + strings.TrimSuffix("#"+link.Fragment, "#")
	case e.TaskID != "":
		return "/tasks/" + e.TaskID
	case e.About != "":
		return "/subscriptions/" + e.About
	case n.Watchdog != "":
		return "/subscriptions"
	case n.Profile != "" || n.Schedule != "":
		return "/profiles"
	default:
		return fmt.Sprintf("/events?before=%d#event-%d", e.ID+1, e.ID)
	}
}

func (b Batch) line(e Event) string {
	if e.Kind == testKind && e.About != "" {
		return "This is a test of the Andon subscription " + e.About + "."
	}
	switch e.Stream {
	case Board, Imported:
		return fmt.Sprintf("“%s”: %s", text.Truncate(text.Line(b.Titles[e.TaskID]), 100), e.Describe())
	case System:
		return e.Describe()
	default:
		return fmt.Sprintf("%s %s %s", e.Stream, e.Kind, e.Describe())
	}
}

// Text writes a line for each event, with a link to it on a server.
func (b Batch) Text(server string) string {
	var out strings.Builder
	for _, e := range b.Events {
		fmt.Fprintf(&out, "%s %s%s\n", b.line(e), server, e.Path())
	}
	return out.String()
}

// Slack reads <...> as links and mentions, and its relatives read a bare @name. A zero-width space breaks that.
var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b")

// SlackText is [Batch.Text] in Slack's markup.
func (b Batch) SlackText(server string) string {
	lines := make([]string, len(b.Events))
	for i, e := range b.Events {
		lines[i] = fmt.Sprintf("%s <%s%s|Open>", slackEscaper.Replace(b.line(e)), server, e.Path())
	}
	return strings.Join(lines, "\n")
}
