package templates

import (
	"andon/internal/stream"
	"andon/internal/task"
)

// EventsView is one page of the event log.
type EventsView struct {
	Events  []stream.Event
	Titles  map[string]string // Titles maps the id of a card to its title.
	Streams []string
	// Search, Stream, Kinds and Until are the filters as they were typed.
	Search, Stream, Kinds, Until string
	// WithID is the event whose id was typed as the search, if there is one.
	WithID  *stream.Event
	Problem string // Problem says why no events can be shown, if none can.
	// Each of these is empty if there is no such page.
	NewestURL, NewerURL, OlderURL string
}

func (v EventsView) isFiltered() bool {
	return v.Search != "" || v.Stream != "" || v.Kinds != "" || v.Until != ""
}

// EventView is the page of one event.
type EventView struct {
	stream.Event
	CardTitle  string // CardTitle is empty if the event is about no card, or if that has been removed.
	Deliveries []stream.Delivery
}

// subjectURL returns the address of the page that shows what an event is about, or "" if there is none.
func subjectURL(e stream.Event, cardTitle string) string {
	isOfRemovedCard := e.TaskID != "" && cardTitle == ""
	if isOfRemovedCard || e.PagePath() == stream.EventPath(e.ID) {
		return ""
	}
	return e.PagePath()
}

// describeWithoutTitle describes an event of a card whose title is already on the page.
func describeWithoutTitle(e stream.Event) string {
	if e.Kind == string(task.EventCreated) {
		return e.Kind
	}
	return e.Describe()
}
