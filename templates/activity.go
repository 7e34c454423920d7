package templates

import (
	"slices"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// entry is a comment or an event on a card's timeline.
type entry struct {
	at      time.Time
	actor   string
	words   string
	comment bool
}

// These kinds would only repeat a comment, or the start of an attempt.
var unlisted = []task.EventKind{task.EventCommented, task.EventSpawned}

func timeline(s store.CardDetails) []entry {
	var entries []entry
	for _, c := range s.Comments {
		entries = append(entries, entry{at: c.CreatedAt, actor: c.Author, words: text.Plain(c.Body), comment: true})
	}
	for _, e := range s.Events {
		if e.Stream != stream.Board && e.Stream != stream.Imported {
			entries = append(entries, entry{at: e.CreatedAt, actor: e.Actor, words: "Emitted " + e.Kind + " on " + e.Stream})
		} else if !slices.Contains(unlisted, task.EventKind(e.Kind)) {
			entries = append(entries, entry{at: e.CreatedAt, actor: e.Actor, words: text.Sentence(besideTitle(e))})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.at.Compare(b.at) })
	return entries
}
