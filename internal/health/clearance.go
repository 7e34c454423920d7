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
}

// ByAndon returns the clearance of an item that ends by itself.
func ByAndon(how string) Clearance {
	return Clearance{Actor: task.Dispatcher, How: how}
}

// cardWords has the words for each event by which a card can leave an item.
var cardWords = map[task.EventKind]string{
	task.EventUnblocked:         "unblocked",
	task.EventPromoted:          "promoted",
	task.EventApproved:          "approved",
	task.EventPlanApproved:      "approved",
	task.EventChangesRequested:  "changes requested",
	task.EventCompleted:         "completed",
	task.EventResolved:          "resolved",
	task.EventBlocked:           "blocked",
	task.EventArchived:          "archived",
	task.EventKind(task.Landed): "landed",
}

// CardClearance describes a change to a card, which had the given status before.
func CardClearance(before task.Status, c *task.Change) Clearance {
	for _, e := range c.Events {
		if e.Kind == task.EventCompleted && before == task.Review {
			return Clearance{Actor: c.Actor, How: "approved"}
		}
		if how, known := cardWords[e.Kind]; known {
			return Clearance{Actor: c.Actor, How: how}
		}
	}
	return Clearance{Actor: c.Actor}
}

// AbandonedClearance describes a change to a parent that was archived unfinished, or to a card that waited for it.
func AbandonedClearance(parent task.Task, c *task.Change) Clearance {
	if parent.Abandoned() {
		return Clearance{Actor: c.Actor, How: "no card waits for it now"}
	}
	return Clearance{Actor: c.Actor, How: "reopened"}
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

// ScheduleClearance describes a person's change to a schedule.
func ScheduleClearance(c *task.ScheduleChange) Clearance {
	switch {
	case slices.Contains(c.Events, task.EventSchedulePaused):
		return Clearance{Actor: c.Actor, How: "paused"}
	case slices.Contains(c.Events, task.EventScheduleResumed):
		return Clearance{Actor: c.Actor, How: "resumed"}
	default:
		return Clearance{Actor: c.Actor}
	}
}

// ScheduledCardClearance describes what it means to a schedule that one of its cards has ended or was reopened.
func ScheduledCardClearance(c *task.Change) Clearance {
	switch {
	case c.Task.Finished():
		return Clearance{Actor: c.Actor, How: "its card is done"}
	case c.Task.Abandoned():
		return Clearance{Actor: c.Actor, How: "its card was archived"}
	default:
		return Clearance{Actor: c.Actor}
	}
}

// KeepsFailing reports whether a schedule's run of failures is on the attention list. While its last card has
// stopped, that card's item stands in for the schedule's, which comes back once the card is superseded.
func KeepsFailing(s task.ScheduleStatus) bool {
	return s.Failures > 0 && s.Condition() != task.SchedulePaused
}
