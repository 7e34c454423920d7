package task

import "time"

// Schedule makes a card each time that it is due.
type Schedule struct {
	Cron string
	Zone *time.Location
	Next func(after time.Time) time.Time
	Card Settings
}

// Timing changes whenever the times at which it is due do.
func (s Schedule) Timing() string {
	return s.Cron + " " + s.Zone.String()
}

// ScheduleState is what the rules keep about a schedule.
type ScheduleState struct {
	Name     string
	Timing   string
	NextAt   time.Time
	LastAt   time.Time // when it last made a card
	LastCard Ref
}

// ScheduleStatus is a schedule as people see it.
type ScheduleStatus struct {
	Schedule
	ScheduleState
}

// TickResult is what a schedule does when it is looked at.
type TickResult int

// The turns.
const (
	NotDue     TickResult = iota
	CreateCard            // one, however many times it has missed
	Skip                  // as its last card is unfinished
)

// Tick moves a timetable on to now. A schedule that is new, or has new times, owes nothing for the past.
func (s Schedule) Tick(t *ScheduleState, now time.Time) TickResult {
	changed := t.Timing != s.Timing()
	if !changed && (t.NextAt.IsZero() || t.NextAt.After(now)) {
		return NotDue
	}
	t.Timing, t.NextAt = s.Timing(), s.Next(now)
	switch last := t.LastCard; {
	case changed:
		return NotDue
	case last.ID != "" && last.Status != Done && last.Status != Archived:
		return Skip
	default:
		t.LastAt = now
		return CreateCard
	}
}
