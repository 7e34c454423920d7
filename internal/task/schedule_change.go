package task

import (
	"slices"
	"time"
)

// ScheduleChange holds the input and the output of one [ScheduleAction]. The caller fills in the input and applies
// the action. It then stores all of the result, or none of it if the action returned an error.
type ScheduleChange struct {
	// The caller loads this state, and the action modifies it.
	State ScheduleState

	// The caller provides these facts.
	Schedule Schedule
	// Unfinished is the schedule's last card unless that is done or archived, followed by its steps if any has stopped.
	Unfinished []Task
	Policy     *Policy
	Actor      string
	Now        time.Time

	// The action produces these results, which the caller carries out in this order.
	Skipped []Occurrence
	// Supersedes is true if the last card is to get [Supersede].
	Supersedes bool
	// CreateFor is the due time for which to create a card, or zero if there is none.
	CreateFor time.Time
	Events    []ScheduleEvent
	// Raises is true if the schedule has new trouble, of which people are to be notified.
	Raises bool
}

// ScheduleAction is a rule that is ready to be applied to a schedule.
type ScheduleAction func(*ScheduleChange) error

// ScheduleEvent is the kind of a system event about a schedule.
type ScheduleEvent string

// The kinds of event about a schedule.
const (
	EventScheduleSkipped       ScheduleEvent = "schedule/skipped" // Its last card is unfinished.
	EventScheduleSkipRequested ScheduleEvent = "schedule/skip-requested"
	EventSchedulePaused        ScheduleEvent = "schedule/paused"
	EventScheduleHalted        ScheduleEvent = "schedule/halted"
	EventScheduleResumed       ScheduleEvent = "schedule/resumed"
)

// ScheduleEvents lists every kind of event about a schedule.
var ScheduleEvents = []ScheduleEvent{
	EventScheduleSkipped, EventScheduleSkipRequested, EventSchedulePaused, EventScheduleHalted, EventScheduleResumed,
}

// MaxAgentFailures is the number of failed cards in a row that halts a schedule whose cards run agents,
// because each of those costs money.
const MaxAgentFailures = 5

// maxClockSlip is how far the clock may be set back without changing a schedule's next time. Beyond that the clock
// was wrong, and the schedule must not sleep until that wrong time comes round.
const maxClockSlip = 3 * time.Hour

// TickSchedule advances a schedule to now. It creates at most one card, however many due times have passed.
// A schedule that is new, or whose timing has changed, starts from now and creates no card for the past.
func TickSchedule(c *ScheduleChange) error {
	s := &c.State
	switch {
	case s.Timing != c.Schedule.Timing():
		s.Timing = c.Schedule.Timing()
		s.NextAt = c.Schedule.Next(c.Now)
	case s.LastDueAt.Sub(c.Now) > maxClockSlip && s.NextAt.After(c.Schedule.Next(c.Now)):
		s.NextAt = c.Schedule.Next(c.Now)
	case !hasCome(s.NextAt, c.Now):
	case c.mayWaitForRepeat():
		s.HasSkipped = true // If the wait lasts, it is the same trouble as a skip.
	default:
		c.passDueTimes()
	}
	if hasCome(s.stallsAt(), c.Now) {
		s.StalledAt = c.Now
		c.Raises = true
	}
	c.checkProfiles()
	return nil
}

// mayWaitForRepeat reports whether the time that has come is to wait for a card that repeats a past one.
// That card does not do this time's work, so a skip would lose it. The wait ends with the time after.
func (c *ScheduleChange) mayWaitForRepeat() bool {
	s := c.State
	return s.Repeats && !s.IsSuspended() && s.SkippedBy == "" && !hasCome(c.Schedule.Next(s.NextAt), c.Now) &&
		c.Schedule.ObstacleIn(c.Unfinished) == SkippedForUnfinished
}

// passDueTimes decides what becomes of each due time from NextAt until now.
func (c *ScheduleChange) passDueTimes() {
	s := &c.State
	first, skippedBy := s.NextAt, s.SkippedBy
	if hasCome(s.LastDueAt, c.Now) && !first.After(s.LastDueAt) {
		// The clock was far behind for a while, and those times have had their turn.
		first = c.Schedule.Next(s.LastDueAt)
	}
	s.NextAt = c.Schedule.Next(c.Now)
	if skippedBy != "" && hasCome(first, c.Now) {
		c.skip(first, SkippedByPerson, skippedBy)
		s.SkippedBy, s.LastDueAt, first = "", first, c.Schedule.Next(first)
	}
	if !hasCome(first, c.Now) {
		return
	}
	due := c.Schedule.latestDue(first, c.Now)
	s.LastDueAt = due
	switch {
	case !due.After(first) || s.IsSuspended():
	case s.Repeats && s.HasSkipped && len(c.Unfinished) > 0:
		c.skip(first, SkippedForUnfinished, "") // It has waited in vain.
	default:
		c.skip(first, SkippedWhileDown, "")
	}

	switch obstacle := c.Schedule.ObstacleIn(c.Unfinished); {
	case s.PausedBy != "":
		c.skip(due, SkippedWhilePaused, s.PausedBy)
	case s.IsSuspended():
		c.skip(due, SkippedWhileHalted, "")
	case obstacle != "":
		c.skip(due, obstacle, "")
		s.HasSkipped = true
		c.Events = append(c.Events, EventScheduleSkipped)
	case s.Failures+1 >= MaxAgentFailures && slices.ContainsFunc(c.Unfinished, c.runsAgent):
		c.supersede()
		c.halt()
		c.skip(due, SkippedWhileHalted, "")
	default:
		c.create(due, false)
	}
}

func (c *ScheduleChange) runsAgent(t Task) bool {
	return !t.HasSteps() && c.Policy.ProfileOf(t).Agent != ""
}

func (c *ScheduleChange) skip(due time.Time, reason SkipReason, by string) {
	c.Skipped = append(c.Skipped,
		Occurrence{Schedule: c.State.Name, DueAt: due, Skip: reason, By: by, Times: 1, LastDueAt: due})
}

// create supersedes the last card if that is unfinished, so the caller must have found no obstacle.
func (c *ScheduleChange) create(due time.Time, repeats bool) {
	if len(c.Unfinished) > 0 {
		c.supersede()
	}
	c.CreateFor = due
	c.State.LastAt = c.Now
	c.State.startCard(repeats)
}

func (c *ScheduleChange) supersede() {
	failed := c.Unfinished[slices.IndexFunc(c.Unfinished, Task.hasGivenUp)]
	s := &c.State
	if s.Failures == 0 {
		s.FailingSince = failed.Since
	}
	s.Failures++
	s.LastFailed = failed.ID
	s.HasSkipped = false
	c.Supersedes = true
}

func (c *ScheduleChange) halt() {
	c.State.HaltedAt = c.Now
	c.Events = append(c.Events, EventScheduleHalted)
	c.Raises = true
}

func (c *ScheduleChange) checkProfiles() {
	s := &c.State
	switch {
	case len(c.Policy.MissingProfiles(c.Schedule.Card)) == 0:
		s.NoProfileSince = time.Time{}
	case s.NoProfileSince.IsZero() && !s.IsSuspended():
		s.NoProfileSince = c.Now
		c.Raises = true
	}
}

// ObstacleIn returns why the schedule cannot create a card now, or "" if it can. It takes what
// [ScheduleChange.Unfinished] holds. If that is not empty, the new card supersedes it.
func (s Schedule) ObstacleIn(unfinished []Task) SkipReason {
	some := func(test func(Task) bool) bool { return slices.ContainsFunc(unfinished, test) }
	switch {
	case len(unfinished) == 0:
		return ""
	case some(Task.awaitsDecision):
		return SkippedForPerson
	case some(func(t Task) bool { return t.OpenRun != 0 }), !some(Task.hasGivenUp):
		return SkippedForUnfinished
	case some(func(t Task) bool { return t.AtMostOnce }):
		return SkippedForAtMostOnce
	case s.AfterFailure == WaitForFailed:
		return SkippedForFailed
	default:
		return ""
	}
}

// hasGivenUp reports whether the card has stopped because its work failed. A card that could not be reviewed or
// landed has not: its work is finished, and a later card would not bring it back.
func (t Task) hasGivenUp() bool {
	return t.Block.Kind == GaveUp && !t.AwaitsResolution() && !t.Stage.PastWork()
}

// awaitsDecision reports whether the card waits for a person for any other reason than a failure.
func (t Task) awaitsDecision() bool {
	return t.Status.NeedsPerson() && !t.hasGivenUp()
}

// Supersede archives a schedule's failed card, because the schedule is moving on.
func Supersede(c *Change) error {
	c.move(Archived)
	c.record(EventArchived, Detail{Reason: "superseded, because it had given up and its schedule has moved on"})
	return nil
}
