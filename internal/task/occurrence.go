package task

import (
	"cmp"
	"slices"
	"time"
)

// Occurrence is an entry in a schedule's history: a card that it created, or times for which it created none.
type Occurrence struct {
	ID       int64
	Schedule string
	DueAt    time.Time
	// By is the person who ran, skipped or paused the schedule, if one did.
	By string

	CardID ID
	// Superseded is true if the schedule has archived that card.
	Superseded bool

	// Skip says why there is no card. The times that are skipped in a row for one reason share an entry,
	// so that they do not bury the cards. Times counts them, and LastDueAt is the last.
	Skip      SkipReason
	Times     int
	LastDueAt time.Time
}

// Absorb adds the next skipped time to the entry if it has the same reason, and reports whether it did.
func (o *Occurrence) Absorb(next Occurrence) bool {
	if o.Skip != next.Skip || o.By != next.By {
		return false
	}
	o.Times += next.Times
	o.LastDueAt = next.LastDueAt
	return true
}

// SkipReason says why a schedule created no card when it was due.
type SkipReason string

// The reasons for a skip.
const (
	SkippedByPerson    SkipReason = "requested"
	SkippedWhilePaused SkipReason = "paused"
	SkippedWhileHalted SkipReason = "halted"
	SkippedWhileDown   SkipReason = "missed" // A later time had come too before the server ran again.

	// These are about the schedule's last card.
	SkippedForUnfinished SkipReason = "unfinished"
	SkippedForPerson     SkipReason = "needs_person"
	SkippedForAtMostOnce SkipReason = "at_most_once"
	SkippedForFailed     SkipReason = "failed"
)

// ofLastCard describes an obstacle, in words that follow "its last card".
func (r SkipReason) ofLastCard() string {
	switch r {
	case SkippedForPerson:
		return "waits for a person"
	case SkippedForAtMostOnce:
		return "has failed, and runs at most once"
	case SkippedForFailed:
		return "has failed, and after_failure says to wait"
	default:
		return "is unfinished"
	}
}

// DescribeSkip says why the entry has no card.
func (o Occurrence) DescribeSkip() string {
	switch o.Skip {
	case SkippedByPerson:
		return o.By + " chose to skip it"
	case SkippedWhilePaused:
		return o.By + " had paused the schedule"
	case SkippedWhileHalted:
		return "The schedule was halted"
	case SkippedWhileDown:
		return "The server was not running, from this time until the next entry"
	case SkippedForPerson:
		return "The card before was waiting for a person"
	case SkippedForAtMostOnce:
		return "The card before had failed, and runs at most once"
	case SkippedForFailed:
		return "The card before had failed, and after_failure says to wait"
	default:
		return "The card before was unfinished"
	}
}

// OccurrenceDetails is an [Occurrence] with its card, if it has one. The cards have no bodies.
type OccurrenceDetails struct {
	Occurrence
	Card Task
	// Stopped is the card or the step that needs a person, or that had failed when it was archived. It may be nil.
	Stopped *Card
	// EndedAt is when the card finished, or when the last run of Stopped did. It is zero while work goes on.
	EndedAt time.Time
	// Steps lists the card's first steps and Stopped, with only as many fields as show how each went.
	Steps []Task
}

// HasFailed reports whether the card or step has given up, or was archived after a failure.
func (t Task) HasFailed() bool {
	return t.Block.Kind == GaveUp || (t.Abandoned() && t.LastError != "")
}

// OccurrenceResult says in one word how an occurrence went. For a card that is on its way, it is that card's [Status].
type OccurrenceResult string

// These are the results that are no status of a card.
const (
	ResultSkipped    OccurrenceResult = "skipped"
	ResultSuperseded OccurrenceResult = "superseded"
)

// Result returns how the occurrence went. A card with steps has the status of the step that holds it up.
func (o OccurrenceDetails) Result() OccurrenceResult {
	switch {
	case o.Skip != "":
		return ResultSkipped
	case o.Card.Finished():
		return OccurrenceResult(Done)
	case o.Card.Status == Archived && o.Superseded:
		return ResultSuperseded
	case o.Stopped != nil && o.Card.Status == Todo && o.Stopped.Abandoned():
		return OccurrenceResult(Blocked)
	case o.Stopped != nil && o.Card.Status == Todo:
		return OccurrenceResult(o.Stopped.Status)
	case o.Card.Steps.Running > 0 && o.Card.Status == Todo:
		return OccurrenceResult(Running)
	default:
		return OccurrenceResult(o.Card.Status)
	}
}

// Describe says what came of the occurrence: why it was skipped or has stopped, its summary, or its progress.
func (o OccurrenceDetails) Describe() string {
	switch {
	case o.Skip != "":
		return o.DescribeSkip()
	case o.Stopped != nil && o.Stopped.Abandoned():
		return inStep(o.Stopped.Step, cmp.Or(o.Stopped.LastError, "archived unfinished"))
	case o.Stopped != nil:
		return inStep(o.Stopped.Step, cmp.Or(o.Stopped.Block.Reason, o.Stopped.Headline()))
	case o.Card.HasSteps() && !o.Card.Finished():
		return o.Card.Steps.Describe()
	case o.Card.Finished():
		return o.Card.Summary
	default:
		return o.Card.LastError
	}
}

// Duration returns the time from the card's first run until it ended or until now, or zero if it has had no run.
func (o OccurrenceDetails) Duration(now time.Time) time.Duration {
	if o.Card.StartedAt.IsZero() {
		return 0
	}
	return max(cmp.Or(o.EndedAt, now).Sub(o.Card.StartedAt), time.Millisecond)
}

// ScheduleHistory is a schedule with some of its occurrences.
type ScheduleHistory struct {
	ScheduleStatus
	// Obstacle is what [Schedule.ObstacleIn] finds now.
	Obstacle SkipReason
	// Occurrences is sorted newest first.
	Occurrences []OccurrenceDetails
}

// MedianDuration returns the median duration of the occurrences that are done, or zero if none is.
func (h ScheduleHistory) MedianDuration() time.Duration {
	var durations []time.Duration
	for _, o := range h.Occurrences {
		if d := o.Duration(o.EndedAt); o.Card.Finished() && d > 0 {
			durations = append(durations, d)
		}
	}
	if len(durations) == 0 {
		return 0
	}
	slices.Sort(durations)
	return durations[(len(durations)-1)/2]
}
