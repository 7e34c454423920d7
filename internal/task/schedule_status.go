package task

import (
	"time"

	"andon/internal/text"
)

// ScheduleStatus is a schedule as people see it.
type ScheduleStatus struct {
	Schedule
	ScheduleState
	// MissingProfiles lists the profiles that the schedule names, and that config.yaml lacks.
	MissingProfiles []string
	// StoppedSteps is how many steps of the last card need a person.
	StoppedSteps int
	// FailedStep and FailedError are the step's name, if it is one, and the last error of [ScheduleState.LastFailed].
	FailedStep, FailedError string
}

// ScheduleCondition says in one word how a schedule is doing.
type ScheduleCondition string

// The conditions of a schedule. Of those that apply, it has the first.
const (
	SchedulePaused    ScheduleCondition = "paused"
	ScheduleHalted    ScheduleCondition = "halted"     // Its agents failed too often in a row.
	ScheduleNoProfile ScheduleCondition = "no_profile" // It names a profile that does not exist.
	ScheduleStalled   ScheduleCondition = "stalled"    // It skips, because of an old card that is unfinished.
	ScheduleStopped   ScheduleCondition = "stopped"    // Its last card, or a step of that, needs a person.
	ScheduleFailing   ScheduleCondition = "failing"    // No card has succeeded since one was superseded.
	ScheduleActive    ScheduleCondition = "active"
)

// Condition returns how the schedule is doing.
func (s ScheduleStatus) Condition() ScheduleCondition {
	switch {
	case s.PausedBy != "":
		return SchedulePaused
	case !s.HaltedAt.IsZero():
		return ScheduleHalted
	case len(s.MissingProfiles) > 0:
		return ScheduleNoProfile
	case s.HasUnfinishedCard() && !s.StalledAt.IsZero():
		return ScheduleStalled
	case s.LastCardHasStopped():
		return ScheduleStopped
	case s.Failures > 0:
		return ScheduleFailing
	default:
		return ScheduleActive
	}
}

// LastCardHasStopped reports whether the last card, or a step of it, needs a person.
func (s ScheduleStatus) LastCardHasStopped() bool {
	return s.HasUnfinishedCard() && (s.LastCard.Status.NeedsPerson() || s.StoppedSteps > 0)
}

// NeedsAttention reports whether a schedule in this condition is an item of the attention list. One that has merely
// stopped is not, because its card is.
func (c ScheduleCondition) NeedsAttention() bool {
	return c != ScheduleActive && c != SchedulePaused && c != ScheduleStopped
}

// IsSuspended reports whether the schedule creates no cards until a person resumes it.
func (s ScheduleState) IsSuspended() bool {
	return s.PausedBy != "" || !s.HaltedAt.IsZero()
}

// Upcoming returns the next n times at which the schedule means to create a card.
func (s ScheduleStatus) Upcoming(n int) []time.Time {
	due := s.NextAt
	if s.SkippedBy != "" && !due.IsZero() {
		due = s.Next(due)
	}
	var times []time.Time
	for ; len(times) < n && !due.IsZero() && !s.IsSuspended(); due = s.Next(due) {
		times = append(times, due)
	}
	return times
}

// NextCardAt returns the first of the [ScheduleStatus.Upcoming] times, or zero if there is none.
func (s ScheduleStatus) NextCardAt() time.Time {
	return append(s.Upcoming(1), time.Time{})[0]
}

// Failure returns the error of the last card that was superseded, if no card has succeeded since.
func (s ScheduleStatus) Failure() string {
	return inStep(s.FailedStep, s.FailedError)
}

// inStep puts a step's name, if there is one, before something that the step has reported.
func inStep(step, report string) string {
	if step == "" || report == "" {
		return report
	}
	return step + ": " + report
}

// DescribeFailures says how many cards in a row have failed, as in "3 times in a row".
func DescribeFailures(n int) string {
	if n == 1 {
		return "last time"
	}
	return text.Count(n, "time") + " in a row"
}
