package templates

import (
	"slices"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// timelineEntry is a comment or an event on a card's timeline.
type timelineEntry struct {
	at        time.Time
	actor     string
	text      string
	commentID int64 // commentID is zero for an event.
	line      task.LineRef
}

// hiddenEventKinds are left off a card's page, because they only repeat a comment or the start of a run.
var hiddenEventKinds = []task.EventKind{task.EventCommented, task.EventSpawned}

// timeline merges a card's comments and events, oldest first, without the events of some kinds.
func timeline(card store.CardDetails, hidden []task.EventKind) []timelineEntry {
	var entries []timelineEntry
	for _, c := range card.Comments {
		entry := timelineEntry{at: c.CreatedAt, actor: c.Author, text: text.Plain(c.Body), commentID: c.ID}
		entry.line = c.Line
		entries = append(entries, entry)
	}
	for _, e := range card.Events {
		entry := timelineEntry{at: e.CreatedAt, actor: e.Actor}
		switch {
		case e.Stream != stream.Board && e.Stream != stream.Imported:
			entry.text = "Emitted " + e.Kind + " on " + e.Stream
		case slices.Contains(hidden, task.EventKind(e.Kind)):
			continue
		default:
			entry.text = text.Capitalize(describeWithoutTitle(e))
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b timelineEntry) int { return a.at.Compare(b.at) })
	return entries
}
