package templates

import (
	"time"

	"github.com/a-h/templ"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// DueField is the hidden field that has the past time which a schedule is to repeat.
const DueField = "scheduled_for"

// ScheduleView is what a schedule's page shows.
type ScheduleView struct {
	task.ScheduleHistory
	// IsOlder is true if the page leaves out the newest occurrences.
	IsOlder  bool
	OlderURL string
}

// describeTiming says when a schedule is due, and in which zone. The server's zone has only its abbreviation.
func describeTiming(s task.Schedule) string {
	zone := s.Zone.String()
	if s.Zone == time.Local {
		zone, _ = time.Now().Zone()
	}
	return s.Words + ", " + zone
}

// dueLabel shows a time in the schedule's zone, as in "Fri 14 March, 03:00".
// It has the year and the seconds only where they would not go without saying.
func dueLabel(s task.Schedule, t time.Time) string {
	t = t.In(s.Zone)
	layout := "Mon 2 January, 15:04"
	if time.Since(t).Abs() > 300*24*time.Hour {
		layout = "Mon 2 January 2006, 15:04"
	}
	if t.Second() != 0 {
		layout += ":05"
	}
	return t.Format(layout)
}

// describeNext says when a schedule creates its next card, as in "next Mon 17 March, 03:00".
func describeNext(s task.ScheduleStatus) string {
	next := s.NextCardAt()
	switch {
	case s.PausedBy != "":
		return "paused by " + s.PausedBy
	case next.IsZero():
		return "no card is planned"
	case s.SkippedBy != "":
		return "skips " + dueLabel(s.Schedule, s.NextAt) + " · next " + dueLabel(s.Schedule, next)
	case s.Repeats && next.Before(time.Now()):
		return dueLabel(s.Schedule, next) + " waits for the card before it"
	default:
		return "next " + dueLabel(s.Schedule, next)
	}
}

// ConfirmScheduleVerb says what a verb has done to a schedule.
func ConfirmScheduleVerb(s task.ScheduleStatus, verb task.ScheduleVerb, superseded bool) string {
	switch {
	case verb == task.ScheduleRun && superseded:
		return "Created a card for " + s.Name + ", and archived its failed one."
	case verb == task.ScheduleRun:
		return "Created a card for " + s.Name + "."
	case verb == task.SchedulePause:
		return "Paused " + s.Name + ". It creates no card until you resume it."
	default:
		return s.Name + ": " + describeNext(s) + "."
	}
}

// runAttrs has the browser ask before a run supersedes a card.
func runAttrs(s task.ScheduleStatus) templ.Attributes {
	if !s.HasUnfinishedCard() {
		return nil
	}
	return withConfirm("This archives the failed card " + text.QuoteTitle(s.LastCard.Title, 60) +
		", and starts a new one from the beginning. Continue?")
}

func conditionIndicator(s task.ScheduleStatus) indicator {
	switch s.Condition() {
	case task.SchedulePaused:
		return indicator{grey, "‖", "Paused"}
	case task.ScheduleHalted:
		return indicator{red, "■", "Halted"}
	case task.ScheduleNoProfile:
		return indicator{red, "■", "No such profile"}
	case task.ScheduleStalled:
		return indicator{red, "■", "Skipping"}
	case task.ScheduleStopped:
		return indicator{red, "■", "Needs you"}
	case task.ScheduleFailing:
		return failuresIndicator(s.Failures)
	default:
		return indicator{green, "●", "Active"}
	}
}

func failuresIndicator(n int) indicator {
	return indicator{red, "■", "Failed " + task.DescribeFailures(n)}
}

// scheduleIndicator is like [conditionIndicator], but knows why the last card has stopped, if the history has that.
func scheduleIndicator(h task.ScheduleHistory) indicator {
	last, found := lastWithCard(h)
	switch {
	case h.Condition() != task.ScheduleStopped || !found || last.Stopped == nil:
		return conditionIndicator(h.ScheduleStatus)
	case last.Stopped.HasFailed():
		return failuresIndicator(h.Failures + 1)
	default:
		return occurrenceIndicator(last)
	}
}

// redFirst puts the schedules that need a person before the others, and otherwise keeps their order.
func redFirst(schedules []task.ScheduleHistory) []task.ScheduleHistory {
	var stopped, others []task.ScheduleHistory
	for _, s := range schedules {
		if scheduleIndicator(s).colour == red {
			stopped = append(stopped, s)
		} else {
			others = append(others, s)
		}
	}
	return append(stopped, others...)
}

// lastWithCard finds the occurrence of the schedule's last card.
func lastWithCard(h task.ScheduleHistory) (task.OccurrenceDetails, bool) {
	for _, o := range h.Occurrences {
		if o.CardID != "" && o.CardID == h.LastCard.ID {
			return o, true
		}
	}
	return task.OccurrenceDetails{}, false
}

func occurrenceIndicator(o task.OccurrenceDetails) indicator {
	switch result := o.Result(); {
	case o.Skip == task.SkippedWhileDown:
		return indicator{amber, "–", "Missed"}
	case result == task.ResultSkipped && o.Times > 1:
		return indicator{grey, "–", "Skipped " + text.Count(o.Times, "time")}
	case result == task.ResultSkipped:
		return indicator{grey, "–", "Skipped"}
	case result == task.ResultSuperseded:
		return indicator{red, "■", "Superseded"}
	case o.Card.Abandoned() && o.Stopped != nil:
		return indicator{red, "■", "Archived"}
	default:
		return statusIndicator(task.Status(result))
	}
}

// occurrenceMarkHeight lets a failure and a skip be told from a success without their colours.
func occurrenceMarkHeight(o task.OccurrenceDetails) int {
	switch {
	case o.Stopped != nil:
		return stripHeight
	case o.Skip != "":
		return 3
	default:
		return stripHeight * 2 / 3
	}
}

// holdsUp reports whether an occurrence waits for a person.
func holdsUp(o task.OccurrenceDetails) bool {
	return o.Stopped != nil && o.Card.Status != task.Archived
}

// canUnblockInRow reports whether a button alone, with no answer or new limit, releases what an occurrence waits for.
func canUnblockInRow(o task.OccurrenceDetails) bool {
	return holdsUp(o) && o.Stopped.Status == task.Blocked && o.Stopped.HasFailed() &&
		!o.Stopped.AwaitsResolution() && o.Stopped.RaisedCostLimit == 0
}

// occurrenceLine returns what came of an occurrence, on one line.
func occurrenceLine(o task.OccurrenceDetails) string {
	return shortLine(o.Describe())
}

// canRepeat reports whether the work of an occurrence is still undone, and the schedule is free to do it.
func (v ScheduleView) canRepeat(o task.OccurrenceDetails) bool {
	if v.IsOlder || v.HasUnfinishedCard() || o.Times > 1 || (o.Skip == "" && !o.Card.Abandoned()) {
		return false
	}
	for _, later := range v.Occurrences {
		if later.ID > o.ID && later.DueAt.Equal(o.DueAt) {
			return false
		}
	}
	return true
}

// shownUpcoming is how many of its next times a schedule's page lists.
const shownUpcoming = 5

func describeAfterFailure(s task.Schedule) string {
	if s.AfterFailure == task.WaitForFailed {
		return "It creates no card until a person has dealt with the failed one"
	}
	return "At its next time it archives the failed card, and creates a new one"
}

// describeStreak says how a stopped card's schedule has fared, or returns "" if this is its first failure.
func describeStreak(item health.Item) string {
	if item.EarlierFailures == 0 {
		return ""
	}
	return ", which has failed " + task.DescribeFailures(item.EarlierFailures+1)
}
