package stream

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Watchdog expects that after an event of one kind, one of some others follows in time, with the same key.
type Watchdog struct {
	ID     int64
	Name   string
	Stream string
	After  string
	Expect []string
	Key    string // task_id, a top-level field of the payload, or nothing
	Within time.Duration
}

// Timer is a watchdog's deadline for one key.
type Timer struct {
	Key      string
	EventID  int64 // what started it; 0 if a person did
	Deadline time.Time
	Missed   bool
}

// WatchdogStatus is a watchdog with a summary of its timers.
type WatchdogStatus struct {
	Watchdog
	Armed   int
	NextDue time.Time
	Missed  int
	Oldest  Timer // of the missed ones
}

// Clean returns the watchdog as it is stored, or refuses it.
func (w Watchdog) Clean() (Watchdog, error) {
	var nameErr, streamErr, expectErr error
	w.Name, nameErr = limit.Name("name", w.Name)
	w.Stream, streamErr = limit.Name("stream", w.Stream)
	w.Expect, expectErr = cleanList("expect", w.Expect, func(kind string) (string, error) { return kind, checkKind("expect", kind) })
	if expectErr == nil && len(w.Expect) == 0 {
		expectErr = fault.Field("expect", "expect must name at least one kind of event")
	}
	return w, cmp.Or(nameErr, streamErr, checkKind("after", w.After), expectErr,
		limit.CheckLine("key", w.Key), between("within_ms", w.Within.Milliseconds(), 3650*dayMS))
}

// Recurring reports a dead man's switch, in which each event is the promise of the next.
// One that another kind can end is not: it waits for work to begin.
func (w Watchdog) Recurring() bool {
	return slices.Equal(w.Expect, []string{w.After})
}

// Start returns the timer for a key that runs from now.
func (w Watchdog) Start(key string, eventID int64, now time.Time) Timer {
	return Timer{Key: key, EventID: eventID, Deadline: now.Add(w.Within)}
}

// Sighting is what an event means to a watchdog. Timers are stopped first; one is started
// only if the key has none, so that repeating the first event does not put the deadline off.
type Sighting struct {
	Stop  []string // the keys whose timers it satisfies
	Start *Timer
}

// See applies an event to the watchdog.
func (w Watchdog) See(e Event) (s Sighting) {
	expected := slices.Contains(w.Expect, e.Kind)
	if e.Stream != w.Stream || (!expected && e.Kind != w.After) {
		return s
	}
	key, ok := w.keyOf(e)
	if ok && expected {
		s.Stop = slices.Compact([]string{key, ""}) // a switch is armed from its creation, before any key is known
	}
	if ok && e.Kind == w.After {
		s.Start = new(w.Start(key, e.ID, e.CreatedAt))
	}
	return s
}

// keyOf reads a key as text, so that 7 and "7" are the same order. An event without it is not watched.
func (w Watchdog) keyOf(e Event) (key string, ok bool) {
	if w.Key == "" {
		return "", true
	}
	if w.Key == "task_id" && e.TaskID != "" {
		return e.TaskID, true
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(e.Payload, &fields) != nil {
		return "", false
	}
	if json.Unmarshal(fields[w.Key], &key) != nil {
		key = string(fields[w.Key])
	}
	if len(key) > 200 {
		key = fmt.Sprintf("%s%.8x", text.Truncate(key, 40), sha256.Sum256([]byte(key)))
	}
	return key, key != ""
}

// Promise says in plain words what the watchdog expects.
func (w Watchdog) Promise() string {
	words := fmt.Sprintf("expects %s within %s of %s", text.Or(w.Expect), text.ExactDuration(w.Within), w.After)
	if w.Recurring() {
		words = fmt.Sprintf("expects %s every %s", text.Or(w.Expect), text.ExactDuration(w.Within))
	}
	if words += " on " + w.Stream; w.Key != "" {
		words += ", for each " + text.Line(w.Key)
	}
	return words
}

// Miss says what did not happen.
func (w Watchdog) Miss(t Timer) string {
	words := fmt.Sprintf("no %s came within %s", text.Or(w.Expect), text.ExactDuration(w.Within))
	if t.Key != "" {
		words += " for " + text.Line(strings.Join([]string{w.Key, t.Key}, " "))
	}
	return words
}

// Misses says the oldest thing that did not happen, and how many more did not.
func (w WatchdogStatus) Misses() string {
	if w.Missed > 1 {
		return fmt.Sprintf("%s, nor for %s more", w.Miss(w.Oldest), text.Number(w.Missed-1))
	}
	return w.Miss(w.Oldest)
}

// Expired is the notice of a missed deadline.
func (w Watchdog) Expired(t Timer) Notice {
	return Notice{Kind: WatchdogExpired, Watchdog: w.Name, Key: t.Key, EventID: t.EventID, Detail: w.Miss(t)}
}
