package task

import (
	"strings"
	"time"
)

// Schedule is an entry in config.yaml that creates a card each time that it is due.
type Schedule struct {
	Cron string
	// Words says what Cron means, as in "At 03:00, Monday to Friday".
	Words string
	Zone  *time.Location
	// Next returns the first time after the given one at which the schedule is due, or zero if there is none.
	Next         func(after time.Time) time.Time
	AfterFailure AfterFailure
	// Card describes the cards that the schedule creates. See [Schedule.CardFor].
	Card Draft
}

// AfterFailure is what a schedule does when it is due, and its last card has given up.
type AfterFailure string

// The choices after a failure.
const (
	SupersedeFailed AfterFailure = "supersede" // Archive that card, and create the next.
	WaitForFailed   AfterFailure = "wait"      // Create no card until a person has dealt with that one.
)

// Timing returns a string that changes whenever the schedule's cron expression or time zone does.
func (s Schedule) Timing() string {
	return s.Cron + " " + s.Zone.String()
}

// CardFor returns the card that the schedule of the given name creates for a due time.
func (s Schedule) CardFor(name string, due time.Time) Draft {
	local := due.In(s.Zone)
	placeholders := strings.NewReplacer("{date}", local.Format(time.DateOnly), "{time}", local.Format("15:04"))
	card := s.Card.WithTitles(placeholders.Replace)
	card.Schedule, card.ScheduledFor = name, due
	return card
}

// IsDueAt reports whether the cron line names this very time. An interval names none.
func (s Schedule) IsDueAt(t time.Time) bool {
	return s.Next(t.Add(-time.Second)).Equal(t)
}

// latestDue returns the last due time from first, which is one, until now. It looks back from now in growing steps,
// because a schedule that is due every second may have missed millions.
func (s Schedule) latestDue(first, now time.Time) time.Time {
	latest := first
	for back := time.Second; now.Add(-back).After(first); back *= 2 {
		if due := s.Next(now.Add(-back)); hasCome(due, now) {
			latest = due
			break
		}
	}
	for due := s.Next(latest); hasCome(due, now); due = s.Next(due) {
		latest = due
	}
	return latest
}

func hasCome(due, now time.Time) bool {
	return !due.IsZero() && !due.After(now)
}

// ScheduleState is the stored state of a schedule.
type ScheduleState struct {
	Name string
	// Timing is the [Schedule.Timing] from which NextAt was computed.
	Timing string
	// NextAt is when the schedule is next due, or zero if it never will be. It moves on even during a pause.
	NextAt time.Time
	// LastAt is when the schedule last created a card.
	LastAt time.Time
	// LastDueAt is the last due time that has passed, whether or not it got a card.
	LastDueAt time.Time
	// LastCard is the card that the schedule last created, or that a person has reopened since, with its status.
	LastCard Ref
	// Repeats is true if a person has had that card do the work of a past time.
	Repeats bool

	// PausedBy is the person who paused the schedule, and SkippedBy the one who asked it to skip NextAt.
	PausedBy, SkippedBy string
	// HaltedAt is when the schedule halted, or zero if it has not.
	HaltedAt time.Time

	// Failures counts the cards that have been superseded since one last succeeded.
	Failures     int
	FailingSince time.Time
	// LastFailed is the card or the step whose failure was the last of those.
	LastFailed ID

	// HasSkipped is true once the schedule has skipped a time because LastCard was unfinished.
	HasSkipped bool
	// StalledAt is when that became trouble, or zero if it has not.
	StalledAt time.Time
	// NoProfileSince is when the schedule was first found to name a profile that does not exist.
	NoProfileSince time.Time
}

// HasUnfinishedCard reports whether the schedule's last card is neither done nor archived.
func (s ScheduleState) HasUnfinishedCard() bool {
	return s.LastCard.ID != "" && !s.LastCard.Status.closed()
}

// stallsAfter is the age from which a card that has made its schedule skip is trouble. A card that merely takes
// a little longer than a short interval is not.
const stallsAfter = time.Hour

// stallsAt returns when the schedule will count as stalled if its card stays unfinished, or zero if it will not.
func (s ScheduleState) stallsAt() time.Time {
	if !s.HasSkipped || !s.HasUnfinishedCard() || !s.StalledAt.IsZero() || s.PausedBy != "" {
		return time.Time{}
	}
	return s.LastAt.Add(stallsAfter)
}

// WakeAt returns when the schedule next needs a [TickSchedule], or zero if it never does.
func (s ScheduleState) WakeAt(now time.Time) time.Time {
	wake := s.NextAt
	if hasCome(wake, now) {
		wake = now.Add(time.Minute) // That time waits for a card, which may fail.
	}
	if stall := s.stallsAt(); !stall.IsZero() && (wake.IsZero() || stall.Before(wake)) {
		return stall
	}
	return wake
}

// IsNewsToSchedule reports whether a change to a card calls for [ScheduleState.FollowCard].
func IsNewsToSchedule(before, after Task) bool {
	return after.Schedule != "" && !after.IsStep() && before.Seq != 0 && before.Status.closed() != after.Status.closed()
}

// FollowCard notes that one of the schedule's cards has ended or was reopened. A success ends a run of failures.
// A reopened card takes the place of a last card that has ended, so that the next one does not run beside it.
func (s *ScheduleState) FollowCard(card Task) {
	switch {
	case card.Finished():
		s.forgetFailures()
	case !card.Status.closed() && (s.LastCard.ID == card.ID || !s.HasUnfinishedCard()):
		s.startCard(true)
		s.LastCard = card.AsRef()
	}
}

func (s *ScheduleState) startCard(repeats bool) {
	s.Repeats, s.HasSkipped, s.StalledAt = repeats, false, time.Time{}
}

func (s *ScheduleState) forgetFailures() {
	s.Failures, s.FailingSince, s.LastFailed = 0, time.Time{}, ""
}
