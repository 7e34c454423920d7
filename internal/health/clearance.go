package health

import (
	"slices"

	"andon/internal/stream"
	"andon/internal/task"
)

// Clearance says who has made a change that may end an item, and how.
type Clearance struct {
	// Actor is [task.Dispatcher] if no person asked for the change.
	Actor string
	// How is a few of Andon's own words, such as "unblocked", or empty. It never quotes anyone.
	How string
	// cardTitle is the title of the card that How is about, if that is one of the cards with a cause.
	cardTitle string
}

// Reason returns the words for how an item has ended, which go before the title of its notice. That title may name
// another card of an incident, or all of them, and must not seem to have been archived, say, when only the last was.
func (c Clearance) Reason(notice stream.Event) string {
	if c.cardTitle == "" || c.How == "" || notice.IsAboutCardTitled(c.cardTitle) {
		return c.How
	}
	return "the last card with this cause was " + c.How
}

// ByAndon returns the clearance of an item that ends by itself.
func ByAndon(how string) Clearance {
	return Clearance{Actor: task.Dispatcher, How: how}
}

// cardWords has the words for each event by which a card can leave an item. Each can follow "the card was".
var cardWords = map[task.EventKind]string{
	task.EventUnblocked:                  "unblocked",
	task.EventPromoted:                   "promoted",
	task.EventApproved:                   "approved",
	task.EventPlanApproved:               "approved",
	task.EventChangesRequested:           "sent back for changes",
	task.EventCompleted:                  "completed",
	task.EventResolved:                   "resolved",
	task.EventBlocked:                    "blocked",
	task.EventArchived:                   "archived",
	task.EventKind(task.ReviewRequested): "sent to review",
	task.EventKind(task.Landed):          "landed",
}

// CardClearance describes a change that has taken a card out of an item. It takes the card as it was before.
func CardClearance(before task.Task, c *task.Change) Clearance {
	by := Clearance{Actor: c.Actor, How: describeMove(before.Status, c.Events)}
	if before.Block.Cause != "" {
		by.cardTitle = before.Title
	}
	return by
}

func describeMove(from task.Status, events []task.Event) string {
	for _, e := range events {
		if e.Kind == task.EventCompleted && from == task.Review {
			return cardWords[task.EventApproved]
		}
		if how, known := cardWords[e.Kind]; known {
			return how
		}
	}
	return ""
}

// AbandonedClearance describes a change to a parent that was archived unfinished, or to a card that waited for it.
func AbandonedClearance(parent task.Task, c *task.Change) Clearance {
	switch {
	case !parent.Abandoned():
		return Clearance{Actor: c.Actor, How: "reopened"}
	case c.Task.Status == task.Blocked:
		return Clearance{Actor: c.Actor, How: "a card behind it is blocked"}
	default:
		return Clearance{Actor: c.Actor, How: "no card waits for it now"}
	}
}

// StuckRunClearance describes a change to a run that was stuck. A kill takes effect later, when the run closes.
func StuckRunClearance(run task.Run) Clearance {
	switch {
	case run.Outcome == "":
		return ByAndon("no longer stuck")
	case run.StopReason == task.Interrupted && run.StoppedBy != "":
		return Clearance{Actor: run.StoppedBy, How: "killed"}
	default:
		return ByAndon("the attempt ended")
	}
}

// SubscriptionClearance describes a change to a subscription that has ended its halt or taken dead letters from it.
func SubscriptionClearance(c *stream.Change) Clearance {
	for _, e := range c.SystemEvents {
		switch e.Kind {
		case stream.DeliveryResumed:
			return Clearance{Actor: c.Actor, How: "resumed"}
		case stream.DeadLettersDiscarded:
			return Clearance{Actor: c.Actor, How: "discarded"}
		case stream.SubscriptionRemoved:
			return Clearance{Actor: c.Actor, How: "removed"}
		}
	}
	if len(c.RemovedDeadLetters) > 0 {
		return ByAndon("delivered")
	}
	return Clearance{Actor: c.Actor}
}

// ScheduleClearance describes a person's change to a schedule. Its words name the schedule, because the notice
// may be that of a card.
func ScheduleClearance(c *task.ScheduleChange) Clearance {
	switch {
	case slices.Contains(c.Events, task.EventSchedulePaused):
		return Clearance{Actor: c.Actor, How: "the schedule was paused"}
	case slices.Contains(c.Events, task.EventScheduleResumed):
		return Clearance{Actor: c.Actor, How: "the schedule was resumed"}
	default:
		return Clearance{Actor: c.Actor}
	}
}

// ScheduledCardClearance describes what it means to a schedule that one of its cards has ended or was reopened.
func ScheduledCardClearance(c *task.Change) Clearance {
	switch {
	case c.Task.Finished():
		return Clearance{Actor: c.Actor, How: "a card of the schedule is done"}
	case c.Task.Abandoned():
		return Clearance{Actor: c.Actor, How: "the schedule's card was archived"}
	default:
		return Clearance{Actor: c.Actor}
	}
}

// KeepsFailing reports whether a schedule's run of failures goes on. While its last card has stopped, that card's item
// stands in for the schedule's, which comes back once the card is superseded. A pause ends it once no card is left.
func KeepsFailing(s task.ScheduleStatus) bool {
	return s.Failures > 0 && (s.Condition() != task.SchedulePaused || s.HasUnfinishedCard())
}

// InTrouble reports whether a notice about a schedule still holds.
func InTrouble(s task.ScheduleStatus) bool {
	return s.Condition().NeedsAttention() || KeepsFailing(s)
}
