package templates

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/a-h/templ"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

var commentFieldAttrs = templ.Attributes{"id": "comment-body", "aria-label": "Comment", "required": true}

// timelineEntry is a comment or an event on a card's timeline.
type timelineEntry struct {
	at      time.Time
	actor   string
	text    string       // text describes an event.
	comment task.Comment // comment is zero for an event.
}

// hiddenEventKinds are left off a card's page, because they only repeat a comment or the start of a run.
var hiddenEventKinds = []task.EventKind{task.EventCommented, task.EventSpawned}

// timeline merges a card's comments and events, oldest first, without the events of some kinds.
func timeline(card store.CardDetails, hidden []task.EventKind) []timelineEntry {
	var entries []timelineEntry
	for _, c := range card.Comments {
		entry := timelineEntry{at: c.CreatedAt, actor: c.Author, comment: c}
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
	case e.Stream == stream.Board && hasMarkdownSummary(e, runs):
		var detail task.Detail
		if err := json.Unmarshal(e.Payload, &detail); err != nil || detail.Summary == "" {
			return describeWithoutTitle(e)
		}
		detail.Summary = markdownPreview(detail.Summary)
		return detail.Describe(task.EventKind(e.Kind))
	default:
		return describeWithoutTitle(e)
	}
}

// hasMarkdownSummary reports whether any summary in an event is a person's or an agent's.
func hasMarkdownSummary(e stream.Event, runs []task.Run) bool {
	if e.RunID == 0 {
		return e.Actor != task.Dispatcher
	}
	return slices.ContainsFunc(runs, func(run task.Run) bool { return int64(run.ID) == e.RunID && run.Agent != "" })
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
