package stream

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

const (
	maxWithinMillis = 3650 * millisPerDay
	maxKeyBytes     = 200
)

// Watchdog is a rule that an event of one kind must be followed by another within a time limit.
type Watchdog struct {
	ID     int64
	Name   string
	Stream string
	// After is the kind of event that starts a timer.
	After string
	// Expect lists the kinds of event that stop the timer.
	Expect []string
	// Key is "task_id", or the name of a top-level field of the payload. Each of its values has a timer of its own.
	// If it is empty, the watchdog has only one timer.
	Key string
	// Within is the time limit.
	Within time.Duration
}

// Timer is a watchdog's deadline for one value of its key.
type Timer struct {
	Key string
	// EventID is the event that started the timer. It is zero if creating or dismissing the watchdog did.
	EventID  int64
	Deadline time.Time
	// Missed is true once the deadline has passed and has been reported.
	Missed bool
	// ReportID is the id of the event that reported the miss. It is zero if an earlier release reported it.
	ReportID int64
	// FollowsMiss is true if the report of another watchdog's miss started the timer. No watchdog may observe
	// the reports of this timer's own miss, or two watchdogs could keep starting each other's timers.
	FollowsMiss bool
}

// WatchdogStatus is a watchdog with a summary of its timers.
type WatchdogStatus struct {
	Watchdog
	// Armed is the number of timers whose deadlines have not been missed.
	Armed int
	// NextDue is the earliest deadline of those timers.
	NextDue time.Time
	// Missed is the number of timers whose deadlines have been missed.
	Missed int
	// OldestMissed is the missed timer that has the earliest deadline.
	OldestMissed Timer
	// FirstReportID and LastReportID are the lowest and the highest [Timer.ReportID] of the missed timers.
	FirstReportID int64
	LastReportID  int64
}

// Clean returns the watchdog as it is stored, or an error that names the first invalid field.
func (w Watchdog) Clean() (Watchdog, error) {
	var err error
	w.Name, err = limit.CleanName("name", w.Name)
	if err != nil {
		return Watchdog{}, err
	}
	w.Stream, err = limit.CleanName("stream", w.Stream)
	if err != nil {
		return Watchdog{}, err
	}
	if err := checkKind("after", w.After); err != nil {
		return Watchdog{}, err
	}
	// A watchdog whose timer can never start would look healthy forever.
	if err := (Filter{Streams: []string{w.Stream}, Kinds: []string{w.After}}).checkMatchable("after"); err != nil {
		return Watchdog{}, err
	}
	w.Expect, err = cleanList("expect", w.Expect, func(field, kind string) (string, error) {
		return kind, checkKind(field, kind)
	})
	if err != nil {
		return Watchdog{}, err
	}
	if len(w.Expect) == 0 {
		return Watchdog{}, fault.Field("expect", "expect must name at least one kind of event")
	}
	if err := limit.CheckLine("key", w.Key); err != nil {
		return Watchdog{}, err
	}
	if err := checkRange("within_ms", w.Within.Milliseconds(), maxWithinMillis); err != nil {
		return Watchdog{}, err
	}
	return w, nil
}

// Recurring reports whether the watchdog is a dead man's switch: it expects only the kind of event that starts it.
// Such a watchdog gets a timer as soon as it is created. Any other waits for its first event.
func (w Watchdog) Recurring() bool {
	return slices.Equal(w.Expect, []string{w.After})
}

// NewTimer returns a timer for the key that starts at the given time.
func (w Watchdog) NewTimer(key string, eventID int64, now time.Time) Timer {
	return Timer{Key: key, EventID: eventID, Deadline: now.Add(w.Within)}
}

// TimerChanges says what an event does to a watchdog's timers. The caller stops timers first. It then starts
// the new one only if its key has no timer, so that repeating the starting event does not extend a deadline.
type TimerChanges struct {
	// Stop lists the keys whose timers the event stops.
	Stop []string
	// Start is the timer that the event starts, or nil.
	Start *Timer
}

// Observe returns what an event does to the watchdog's timers. The reports of its own misses do nothing.
func (w Watchdog) Observe(e Event) TimerChanges {
	var changes TimerChanges
	stops := slices.Contains(w.Expect, e.Kind)
	starts := e.Kind == w.After
	if e.Stream != w.Stream || (!stops && !starts) {
		return changes
	}
	missedBy := e.missedWatchdog()
	if missedBy != "" && missedBy == w.Name {
		return changes
	}
	key, ok := w.keyOf(e)
	if !ok {
		return changes
	}
	if stops {
		// The first timer of a dead man's switch has the empty key, because it starts before any key is known.
		changes.Stop = slices.Compact([]string{key, ""})
	}
	if starts {
		changes.Start = new(w.NewTimer(key, e.ID, e.CreatedAt))
		changes.Start.FollowsMiss = missedBy != ""
	}
	return changes
}

// keyOf returns the value of the watchdog's key in an event, and reports false if the event has none.
// The value is text, so the number 7 and the string "7" are the same key.
func (w Watchdog) keyOf(e Event) (string, bool) {
	if w.Key == "" {
		return "", true
	}
	if w.Key == "task_id" && e.TaskID != "" {
		return e.TaskID, true
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(e.Payload, &fields); err != nil {
		return "", false
	}
	var key string
	if err := json.Unmarshal(fields[w.Key], &key); err != nil {
		key = string(fields[w.Key]) // The value is missing or is not a string, so its JSON is the key.
	}
	if len(key) > maxKeyBytes {
		// The hash keeps two long keys apart even if they start alike.
		key = fmt.Sprintf("%s%.8x", text.Truncate(key, 40), sha256.Sum256([]byte(key)))
	}
	return key, key != ""
}

// Describe says what the watchdog expects, as in "expects backup/done every 1 d on jobs".
func (w Watchdog) Describe() string {
	expected := text.JoinOr(w.Expect)
	within := text.ExactDuration(w.Within)
	description := fmt.Sprintf("expects %s within %s of %s on %s", expected, within, w.After, w.Stream)
	if w.Recurring() {
		description = fmt.Sprintf("expects %s every %s on %s", expected, within, w.Stream)
	}
	if w.Key != "" {
		description += ", for each " + text.SingleLine(w.Key)
	}
	return description
}

// DescribeMiss says what did not happen before a timer's deadline.
func (w Watchdog) DescribeMiss(t Timer) string {
	description := fmt.Sprintf("no %s came within %s", text.JoinOr(w.Expect), text.ExactDuration(w.Within))
	if t.Key != "" {
		description += " for " + text.SingleLine(w.Key+" "+t.Key)
	}
	return description
}

// DescribeMisses describes the oldest missed deadline, and says how many others were missed.
func (w WatchdogStatus) DescribeMisses() string {
	if w.Missed > 1 {
		return fmt.Sprintf("%s, nor for %s more", w.DescribeMiss(w.OldestMissed), text.Number(w.Missed-1))
	}
	return w.DescribeMiss(w.OldestMissed)
}

// ExpiredEvent returns the system event that reports a missed deadline.
func (w Watchdog) ExpiredEvent(t Timer) SystemEvent {
	return SystemEvent{
		Kind:     WatchdogExpired,
		Watchdog: w.Name,
		Key:      t.Key,
		EventID:  t.EventID,
		Detail:   w.DescribeMiss(t),
	}
}
