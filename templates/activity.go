package templates

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// timelineEntry is a comment or an event on a card's timeline.
type timelineEntry struct {
	at      time.Time
	actor   string
	text    string
	comment task.Comment // comment is zero for an event.
}

// hiddenEventKinds are left off a card's page, because they only repeat a comment or the start of a run.
var hiddenEventKinds = []task.EventKind{task.EventCommented, task.EventSpawned}

// timeline merges a card's comments and events, oldest first, without the events of some kinds.
func timeline(card store.CardDetails, hidden []task.EventKind) []timelineEntry {
	var entries []timelineEntry
	for _, c := range card.Comments {
		entry := timelineEntry{at: c.CreatedAt, actor: c.Author, text: text.Plain(c.Body), comment: c}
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
			entry.text = text.Capitalize(describeOnTimeline(e, card.Runs))
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b timelineEntry) int { return a.at.Compare(b.at) })
	return entries
}

// describeOnTimeline says what a run with a special purpose was started for, which its event does not record.
// It leaves out the summary of a prepared branch, which only repeats the outcome.
func describeOnTimeline(e stream.Event, runs []task.Run) string {
	i := slices.IndexFunc(runs, func(run task.Run) bool { return int64(run.ID) == e.RunID && run.Purpose != "" })
	switch {
	case i >= 0 && e.Kind == string(task.EventClaimed):
		return fmt.Sprintf("attempt %d started %s", runs[i].Attempt, describeStage(runs[i]))
	case i >= 0 && e.Kind == string(task.Prepared):
		return fmt.Sprintf("attempt %d %s", runs[i].Attempt, task.Prepared.Phrase())
	default:
		return describeWithoutTitle(e)
	}
}

// receiptIndicator says which attempt has received a person's comment, or else whether one is going to.
func receiptIndicator(card task.Card, comment task.Comment) indicator {
	run := card.Run
	isListening := card.Status == task.Running && run.TakesComments()
	switch {
	case comment.ReceivedBy != 0:
		return indicator{green, "✓", fmt.Sprint("Received by attempt ", comment.ReceivedBy)}
	case card.HasSteps():
		return indicator{grey, "○", "Steps that start after this comment get it"}
	case isListening && comment.ID <= run.LastComment:
		return indicator{grey, "◔", fmt.Sprint("Not received yet: attempt ", run.Attempt, " is starting with it")}
	case isListening && run.Agent != "":
		return indicator{grey, "◔", "Not received yet: the agent gets it when it next reports to Andon"}
	case card.Status == task.Done || card.Status == task.Archived:
		return indicator{grey, "○", "No attempt received this"}
	case card.Status == task.Running || card.Status == task.Review || card.Stage == task.StageLand:
		return indicator{grey, "○", "No attempt has received this"}
	default:
		return indicator{grey, "◔", "Not received yet: the next attempt gets it"}
	}
}
