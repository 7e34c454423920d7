package stream

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"andon/internal/task"
	"andon/internal/text"
)

// Blanked returns the event without its content. It keeps what a filter, a cursor or a dead letter relies on.
func (e Event) Blanked() Event {
	switch e.Stream {
	case Board:
		e.Payload, _ = json.Marshal(task.Detail{Status: e.cardDetail().Status, Removed: true}) // It cannot fail.
	case System:
		var s SystemEvent
		_ = json.Unmarshal(e.Payload, &s) // Any field that is not decoded is dropped.
		if e.Kind == string(WatchdogExpired) {
			s.Key = ""
		}
		s.Title, s.Evidence, s.Detail, s.Error = "", "", "", ""
		s.Removed = true
		e.Payload = s.Event(e.Actor).Payload
	default:
		e.Payload = json.RawMessage(`{"removed":true}`)
	}
	return e
}

// Repeats reports whether one of the texts is the whole note, reason, summary or error in an event about a card.
func (e Event) Repeats(texts []string) bool {
	d := e.cardDetail()
	return slices.ContainsFunc(texts, func(s string) bool {
		return s != "" && (s == d.Note || s == d.Reason || s == d.Summary || s == d.Error)
	})
}

// Traces is what a notice or a profile's event can have taken from one card. Those events have no TaskID,
// so they are recognised by what they say.
type Traces struct {
	card   task.ID
	titles []string
	causes []task.Cause
	// knownSince is the time of the card's oldest event that has not been pruned. Earlier causes are unknown.
	knownSince time.Time
	// changedAt has the time of each of the card's events, in Unix milliseconds. A notice has the time of its cause.
	changedAt map[int64]bool
}

// TracesOf collects the traces of a card from its runs, and from its events, which must be oldest first.
func TracesOf(card task.Task, runs []task.Run, events []Event) Traces {
	t := Traces{card: card.ID, titles: []string{card.Title}, causes: []task.Cause{card.Block.Cause}}
	t.changedAt = map[int64]bool{}
	for _, run := range runs {
		t.causes = append(t.causes, run.Cause)
	}
	for _, e := range events {
		t.changedAt[e.CreatedAt.UnixMilli()] = true
		if e.Stream == Board {
			d := e.cardDetail()
			t.titles = append(t.titles, d.Title)
			t.causes = append(t.causes, d.Cause)
		}
	}
	if len(events) > 0 {
		t.knownSince = events[0].CreatedAt
	}
	t.titles = distinct(t.titles)
	t.causes = distinct(t.causes)
	return t
}

// distinct drops the empty and the repeated values.
func distinct[S ~string](values []S) []S {
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(s S) bool { return s == "" })
}

// scheduleNotice is the type in the attention/raised event that reports a schedule's trouble.
const scheduleNotice = "schedule"

// InNotice reports whether an attention/raised event may quote the card. A notice about a cause quotes one of
// the cards that have it, so it counts unless it names another card.
func (t Traces) InNotice(e Event) bool {
	notice := decodeSystemEvent(e)
	hasTitle := t.inTitle(notice)
	namesOneCard := strings.HasPrefix(notice.Title, "“")
	switch {
	case notice.Key == string(t.card):
		return true
	case notice.Type == scheduleNotice:
		return t.changedAt[e.CreatedAt.UnixMilli()] // A halt quotes the card that it supersedes.
	case slices.Contains(t.causes, task.Cause(notice.Key)):
		return hasTitle || !namesOneCard || t.changedAt[e.CreatedAt.UnixMilli()]
	default:
		return hasTitle && e.CreatedAt.Before(t.knownSince)
	}
}

// InAllClear reports whether an attention/cleared event may quote the card. It is for one whose notice has been pruned.
func (t Traces) InAllClear(e Event) bool {
	cleared := decodeSystemEvent(e)
	return cleared.Key == string(t.card) || t.inTitle(cleared)
}

func (t Traces) inTitle(notice SystemEvent) bool {
	return slices.ContainsFunc(t.titles, func(title string) bool {
		return strings.Contains(notice.Title, quotedStart(title))
	})
}

// quotedStart returns a title in quotation marks, or as much of that as every notice keeps when it shortens the title.
func quotedStart(title string) string {
	return strings.TrimSuffix(text.QuoteTitle(title, 70), "…”")
}

// GivesAsEvidence reports whether one of the texts is a system event's error, or the evidence in a notice.
func (e Event) GivesAsEvidence(texts []string) bool {
	s := decodeSystemEvent(e)
	return slices.ContainsFunc(texts, func(quoted string) bool {
		return quoted != "" && (quoted == s.Error || startsWithClause(s.Evidence, text.SingleLine(quoted)))
	})
}

// startsWithClause reports whether a notice's detail starts with a text, whole or shortened, which a semicolon
// sets off from anything that follows. The text may have semicolons of its own.
func startsWithClause(detail, s string) bool {
	var start string
	for clause := range strings.SplitSeq(detail, "; ") {
		start += clause
		if start != "" && start == text.Truncate(s, utf8.RuneCountInString(start)) {
			return true
		}
		start += "; "
		if !strings.HasPrefix(s, strings.TrimSuffix(start, " ")) {
			break
		}
	}
	return false
}

// ForViewer returns the event without anything that a viewer may not see. It changes only Andon's own events that are
// about a subscription or have a summary, as no others can quote a receiver or config.yaml.
func (e Event) ForViewer() Event {
	if e.About == "" && e.ErrorSummary == "" {
		return e
	}
	return e.WithoutReply()
}

// WithoutReply returns a system event with its error reduced to the summary, which quotes no receiver and no file.
func (e Event) WithoutReply() Event {
	var s SystemEvent
	_ = json.Unmarshal(e.Payload, &s) // Any field that is not decoded is dropped.
	if s.Error != "" {
		s.Error = e.ErrorSummary
	}
	if s.Evidence != "" {
		s.Evidence = e.ErrorSummary
	}
	e.Payload = s.Event(e.Actor).Payload
	return e
}
