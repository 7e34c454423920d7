package templates

import (
	"bytes"
	"encoding/json"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// EventsView is one page of the event log.
type EventsView struct {
	Events    []stream.Event
	Titles    map[string]string // Titles maps the id of a card to its title.
	Streams   []string
	Stream    string
	Kinds     string
	Before    int64
	Problem   string // Problem says why the filter is invalid, if it is.
	NewestURL string
	OlderURL  string
}

// describeWithoutTitle describes an event of a card whose title is already on the page.
func describeWithoutTitle(e stream.Event) string {
	if e.Kind == string(task.EventCreated) {
		return e.Kind
	}
	return e.Describe()
}

// formatPayload indents a payload. A long payload is truncated instead, and the API has all of it.
func formatPayload(payload json.RawMessage) string {
	const maxLength = 8000
	if len(payload) > maxLength {
		return text.Truncate(string(payload), maxLength)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, payload, "", "  "); err != nil {
		return text.Truncate(string(payload), maxLength)
	}
	return indented.String()
}
