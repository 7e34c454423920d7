package task

import (
	"fmt"
	"time"

	"andon/internal/fault"
)

// ScheduleVerb is something that a person does to a schedule.
type ScheduleVerb string

// The verbs of a schedule.
const (
	ScheduleRun    ScheduleVerb = "run"
	SchedulePause  ScheduleVerb = "pause"
	ScheduleResume ScheduleVerb = "resume"
	ScheduleSkip   ScheduleVerb = "skip"
)

// ScheduleRequest is a person's request to act on a schedule.
type ScheduleRequest struct {
	Verb ScheduleVerb
	// For is the past due time that a run repeats. It is zero for a run now.
	For time.Time
	// WasDue is true if the schedule's history has that time, which its cron line may no longer name.
	WasDue bool
	// Seen is the [ScheduleState.Seen] of the page that sent the request. It is empty for a script's request.
	Seen string
}

// Seen returns as much of the state as decides what a verb does. A button sends it back, so that it cannot skip
// another time, supersede another card or end another halt than its page showed, or repeat what has been run since.
func (s ScheduleState) Seen(verb ScheduleVerb) string {
	switch {
	case verb == ScheduleRun:
		return fmt.Sprint(s.LastCard.ID, " ", s.HasUnfinishedCard())
	case verb == SchedulePause:
		return ""
	case verb == ScheduleResume && s.IsSuspended():
		return fmt.Sprint(s.PausedBy != "", s.HaltedAt.Unix())
	default:
		return fmt.Sprint(s.NextAt.Unix())
	}
}

// CheckSeen refuses the request if the schedule has changed since its page showed it.
func (r ScheduleRequest) CheckSeen(s ScheduleState) error {
	if r.Seen != "" && r.Seen != s.Seen(r.Verb) {
		return fault.New(fault.Conflict,
			"nothing was done, because %s has changed since the page showed it: look at it again", s.Name)
	}
	return nil
}

// Apply is the request's [ScheduleAction]. The schedule must have had a [TickSchedule] just before.
func (r ScheduleRequest) Apply(c *ScheduleChange) error {
	if err := r.CheckSeen(c.State); err != nil {
		return err
	}
	switch r.Verb {
	case ScheduleRun:
		return c.run(r)
	case ScheduleSkip:
		return c.skipNext()
	case SchedulePause:
		c.pause()
	case ScheduleResume:
		c.resume()
	}
	return nil
}

// run creates a card outside the schedule's times, even during a pause or a halt, and changes none of those times.
func (c *ScheduleChange) run(r ScheduleRequest) error {
	due := c.Now.Truncate(time.Second)
	if !r.For.IsZero() {
		due = r.For
		if err := c.checkRepeatable(r); err != nil {
			return err
		}
	}
	if obstacle := c.Schedule.ObstacleIn(c.Unfinished); obstacle != "" {
		return fault.New(fault.Conflict, "cannot run %s, as its last card, %s, %s: let that card finish, or archive it",
			c.State.Name, c.State.LastCard.ID, obstacle.ofLastCard())
	}
	c.create(due, !r.For.IsZero())
	return nil
}

func (c *ScheduleChange) checkRepeatable(r ScheduleRequest) error {
	name := c.State.Name
	format := func(t time.Time) string { return t.In(c.Schedule.Zone).Format(time.RFC3339) }
	switch {
	case r.For.After(c.Now):
		return fault.Field("scheduled_for", "%s is still to come, so it cannot be repeated", format(r.For))
	case !r.WasDue && !c.Schedule.IsDueAt(r.For):
		return fault.Field("scheduled_for", "%s was not due at %s: its next time after that is %s",
			name, format(r.For), format(c.Schedule.Next(r.For)))
	case len(c.Unfinished) > 0 && !c.Unfinished[0].ScheduledFor.Equal(r.For):
		// A card for another time does not do this one's work, so it must not supersede it.
		return fault.New(fault.Conflict,
			"cannot repeat that time while %s, the last card of %s, is unfinished: let it finish, or archive it",
			c.State.LastCard.ID, name)
	default:
		return nil
	}
}

// skipNext does nothing if the next time is skipped already, so that asking twice does not cost two nights.
func (c *ScheduleChange) skipNext() error {
	s := &c.State
	if s.IsSuspended() {
		return fault.New(fault.Conflict, "%s has no next time to skip until it is resumed", s.Name)
	}
	if s.SkippedBy == "" {
		s.SkippedBy = c.Actor
		c.Events = append(c.Events, EventScheduleSkipRequested)
	}
	return nil
}

func (c *ScheduleChange) pause() {
	if s := &c.State; s.PausedBy == "" {
		s.PausedBy = c.Actor
		c.Events = append(c.Events, EventSchedulePaused)
	}
}

// resume ends a pause or a halt, or else takes back a skip. The times that have passed are not made up for.
func (c *ScheduleChange) resume() {
	switch s := &c.State; {
	case s.IsSuspended():
		if !s.HaltedAt.IsZero() {
			s.forgetFailures()
		}
		s.PausedBy, s.HaltedAt = "", time.Time{}
	case s.SkippedBy != "":
		s.SkippedBy = ""
	default:
		return
	}
	c.Events = append(c.Events, EventScheduleResumed)
}
