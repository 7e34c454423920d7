package stream

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// Describe returns a one-line description of the event. For an event that a user appended, that is its payload.
func (e Event) Describe() string {
	switch e.Stream {
	case Board:
		return e.cardDetail().Describe(task.EventKind(e.Kind))
	case Imported:
		return e.describeImported()
	case System:
		return text.SingleLine(decodeSystemEvent(e).describe(e.Actor))
	default:
		return text.SingleLine(text.Truncate(string(e.Payload), 300))
	}
}

// cardDetail decodes the payload of an event about a card. It ignores an error,
// because the event can still be described by its kind and by any fields that were decoded.
func (e Event) cardDetail() task.Detail {
	var detail task.Detail
	_ = json.Unmarshal(e.Payload, &detail)
	return detail
}

// PagePath returns the path of the dashboard page that shows what the event is about.
func (e Event) PagePath() string {
	var system SystemEvent
	if e.Stream == System {
		system = decodeSystemEvent(e)
	}
	if path, ok := pathOfLink(system.Link); ok {
		return path
	}
	switch {
	case e.TaskID != "":
		return "/tasks/" + e.TaskID
	case e.About != "":
		return "/subscriptions/" + e.About
	case system.Watchdog != "":
		return "/watchdogs/" + system.Watchdog
	case system.Schedule != "":
		return "/schedules/" + system.Schedule
	case system.Profile != "":
		return "/profiles"
	default:
		return EventPath(e.ID)
	}
}

// EventPath returns the path of an event's own page.
func EventPath(id int64) string {
	return fmt.Sprint("/events/", id)
}

// pathOfLink returns a link without its scheme and host. It reports false if the link is empty or invalid.
func pathOfLink(link string) (string, bool) {
	if link == "" {
		return "", false
	}
	u, err := url.Parse(link)
	if err != nil {
		return "", false
	}
	return u.RequestURI() + strings.TrimSuffix("#"+u.Fragment, "#"), true
}
