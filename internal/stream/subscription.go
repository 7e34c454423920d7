package stream

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/text"
)

// Subscription sends the events that it picks to one receiver, in order and at least once.
type Subscription struct {
	ID        int64 // never reused, though a name may be
	Name      string
	Marker    string // random; its commands have it in their environment
	CreatedAt time.Time
	Settings
	Keys
	Progress
}

// Progress is what the rules keep about a subscription.
type Progress struct {
	Cursor     int64   // every event up to this id is dealt with, but for those in Retaken
	Retaken    []int64 // skipped events that a resume took back; they go first
	Generation int64   // a call's result counts only if this has not changed meanwhile
	Calls      int64   // so far

	Attempts      int     // steps up the ladder
	Strikes       int     // failures of the next event, under skip
	Streak        []int64 // events skipped with no success between
	PinnedThrough int64   // events up to this id go one at a time
	NextAttemptAt time.Time
	RetryAfter    time.Time // the receiver asked for no call before this
	NotReady      bool      // the probe's last answer was no
	DeliveredAt   time.Time // of the last success at this target

	// LastError and LastErrorSummary come from the latest live [Call].
	LastError        string
	LastErrorSummary string

	Halt     HaltReason
	HaltedAt time.Time
	PausedBy string // "" unless it is paused
	PausedAt time.Time
}

// Needs reports whether the subscription has yet to send an event.
func (s Subscription) Needs(e Event) bool {
	return slices.Contains(s.Retaken, e.ID) || (e.ID > s.Cursor && e.About != s.Name && s.Matches(e.Stream, e.Kind))
}

// HaltReason says why a subscription has stopped until a person acts.
type HaltReason string

// The reasons to halt.
const (
	ReceiverUnavailable HaltReason = "receiver_unavailable"
	FailingEvent        HaltReason = "failing_event"
	SkipFuse            HaltReason = "skip_fuse"
	Gone                HaltReason = "gone"
)

// Describe says a reason plainly.
func (r HaltReason) Describe(attempts int) string {
	switch r {
	case ReceiverUnavailable:
		return "the receiver was unavailable for " + text.Count(attempts, "attempt")
	case FailingEvent:
		return "the receiver still refused an event after " + text.Count(attempts, "attempt")
	case SkipFuse:
		return fmt.Sprintf("the receiver refused %d events in a row, so it is taken to be broken", skipsToFuse)
	default:
		return "the receiver said that it is gone for good"
	}
}

// State is how a subscription is doing.
type State string

// The states. Paused is a flag over the others.
const (
	Active   State = "active"
	Retrying State = "retrying"
	Halted   State = "halted"
	Paused   State = "paused"
)

// State sums the progress up.
func (p Progress) State() State {
	switch {
	case p.PausedBy != "":
		return Paused
	case p.Halt != "":
		return Halted
	case p.Attempts > 0 || p.Strikes > 0 || !p.NextAttemptAt.IsZero():
		return Retrying
	default:
		return Active
	}
}

// AsOf forgets a wait that is over, unless a live event is still to be tried again.
func (p Progress) AsOf(now time.Time) Progress {
	retries := p.Halt == "" && (p.Attempts > 0 || p.Strikes > 0)
	if !retries && !p.NextAttemptAt.After(now) {
		p.endBackoff()
	}
	return p
}

// Sends reports whether live events may go out now.
func (p Progress) Sends(now time.Time) bool {
	return p.PausedBy == "" && p.Halt == "" && !p.NextAttemptAt.After(now)
}

// Redrives reports whether dead letters may go out now, if no live event is ahead of them.
// A person has asked for those, so a halt does not hold them back.
func (p Progress) Redrives(now time.Time) bool {
	return p.PausedBy == "" && !p.NextAttemptAt.After(now)
}

// DeadLetter is a dead letter: an event that was set aside, and can be sent again.
type DeadLetter struct {
	Event        Event
	Error        string
	ErrorSummary string
	Redrive      bool // it waits to be sent once more
	CreatedAt    time.Time
}

// MaxLag is how far a backlog is counted.
const MaxLag = 10_000

// Status is a subscription with what is counted on read.
type Status struct {
	Subscription
	Position           int64 // the cursor, moved over the events after it that do not match
	Lag                int   // matching events that wait, up to MostLag
	WaitsSince         time.Time
	DeadLetters        int
	Redriving          int
	LettersAt          time.Time // when the oldest was set aside
	LetterError        string    // and why
	LetterErrorSummary string
}

// Urgency is higher the more the subscription needs a person.
func (s Status) Urgency() int {
	switch state := s.State(); {
	case state == Halted:
		return 4
	case s.DeadLetters > 0:
		return 3
	case state == Retrying:
		return 2
	case state == Active:
		return 1
	default:
		return 0
	}
}

// Backlog says how many events wait.
func (s Status) Backlog() string {
	if s.Lag >= MaxLag {
		return text.Number(MaxLag) + " or more events are waiting"
	}
	return text.Count(s.Lag, "event") + text.Plural(s.Lag, " is", " are") + " waiting"
}
