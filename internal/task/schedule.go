package task

import "time"

// Schedule is an entry in config.yaml that creates a card each time that it is due.
type Schedule struct {
	Cron string
	Zone *time.Location
	// Next returns the first time after the given one at which the schedule is due, or zero if there is none.
	Next func(after time.Time) time.Time
	// Card describes the cards that the schedule creates.
	Card Draft
}

// Timing returns a string that changes whenever the schedule's cron expression or time zone does.
func (s Schedule) Timing() string {
	return s.Cron + " " + s.Zone.String()
}

// ScheduleState is the stored state of a schedule.
type ScheduleState struct {
	Name string
	// Timing is the [Schedule.Timing] from which NextAt was computed.
	Timing string
	// NextAt is when the schedule is next due, or zero if it never will be.
	NextAt time.Time
	// LastAt is when the schedule last created a card.
	LastAt time.Time
	// LastCard is the card that the schedule last created, with its current status.
	LastCard Ref
}

// ScheduleStatus is a schedule as people see it.
type ScheduleStatus struct {
	Schedule
	ScheduleState
}

// TickResult tells the caller of [Schedule.Tick] what to do.
type TickResult int

// The results of a tick.
const (
	NotDue     TickResult = iota
	CreateCard            // Create one card, however many due times have passed.
	SkipCard              // The schedule is due, but its previous card is not yet done or archived.
)

// Tick advances a schedule's state to now. A schedule that is new, or whose timing has changed,
// starts from now and creates no card for the past.
func (s Schedule) Tick(state *ScheduleState, now time.Time) TickResult {
	if state.Timing != s.Timing() {
		state.Timing = s.Timing()
		state.NextAt = s.Next(now)
		return NotDue
	}
	if state.NextAt.IsZero() || state.NextAt.After(now) {
		return NotDue
	}
	state.NextAt = s.Next(now)
	if last := state.LastCard; last.ID != "" && !last.Status.closed() {
		return SkipCard
	}
	state.LastAt = now
	return CreateCard
}
