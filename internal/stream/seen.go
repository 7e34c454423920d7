package stream

import (
	"fmt"

	"andon/internal/fault"
)

// Seen is what a page showed of a subscription. The page's buttons send it back, so that a press on a page that is
// out of date cannot reach anything that the person did not see.
type Seen struct {
	// ID tells the subscription from a later one that has the same name.
	ID         int64
	Generation int64
	Position   int64
	Lag        int
	SkipCount  int64
	// HaltedAt and PausedAt are in Unix milliseconds, and tell one halt or pause from the next.
	HaltedAt int64
	PausedAt int64
}

// Seen returns what a page shows of the subscription.
func (s Status) Seen() Seen {
	return Seen{
		ID:         s.ID,
		Generation: s.Generation,
		Position:   s.Position,
		Lag:        s.Lag,
		SkipCount:  s.SkipCount,
		HaltedAt:   s.HaltedAt.UnixMilli(),
		PausedAt:   s.PausedAt.UnixMilli(),
	}
}

// SeenField is the name of the form field that holds a [Seen] or a [SeenWatchdog].
const SeenField = "seen"

const seenFormat = "%d:%d:%d:%d:%d:%d:%d"

// String returns the text that [ParseSeen] reads.
func (s Seen) String() string {
	return fmt.Sprintf(seenFormat, s.ID, s.Generation, s.Position, s.Lag, s.SkipCount, s.HaltedAt, s.PausedAt)
}

// errNotSeen answers a form that was rendered by an earlier release, or was not rendered by Andon at all.
var errNotSeen = fault.New(fault.Conflict, "this page is out of date, so nothing was done: reload it, and try again")

// ParseSeen reads the value of a form's [SeenField].
func ParseSeen(value string) (Seen, error) {
	var s Seen
	_, err := fmt.Sscanf(value, seenFormat,
		&s.ID, &s.Generation, &s.Position, &s.Lag, &s.SkipCount, &s.HaltedAt, &s.PausedAt)
	if err != nil {
		return Seen{}, errNotSeen
	}
	return s, nil
}

// ChangedSinceSeen returns the error for a press on a page that is out of date. The change follows the name.
func ChangedSinceSeen(name, change string) error {
	return fault.New(fault.Conflict,
		"nothing was done, because %s %s since the page showed it: look at it again", name, change)
}

// CheckSame returns an error unless sub is the subscription that was seen.
func (s Seen) CheckSame(sub Subscription) error {
	if sub.ID != s.ID {
		return ChangedSinceSeen(sub.Name, "was removed and created again")
	}
	return nil
}

// Apply returns an action that is refused for any subscription but the one that was seen.
func (s Seen) Apply(action Action) Action {
	return s.applyUnless(action, func(*Change) string { return "" })
}

// applyUnless is like [Seen.Apply], but is also refused if changed returns a description of what has changed.
func (s Seen) applyUnless(action Action, changed func(*Change) string) Action {
	return func(c *Change) error {
		if err := s.CheckSame(c.Sub); err != nil {
			return err
		}
		if change := changed(c); change != "" {
			return ChangedSinceSeen(c.Sub.Name, change)
		}
		return action(c)
	}
}

// Resume is like [Resume], but ends only the halt and the pause that were seen, and skips only the event that was.
func (s Seen) Resume(skip bool) Action {
	return s.applyUnless(Resume(skip), func(c *Change) string {
		switch sub := c.Sub; {
		case sub.Halt == "" && sub.PausedBy == "":
			return "was resumed"
		case sub.Halt != "" && sub.HaltedAt.UnixMilli() != s.HaltedAt:
			return "has halted again"
		case sub.PausedBy != "" && sub.PausedAt.UnixMilli() != s.PausedAt:
			return "was paused by " + sub.PausedBy
		case skip && (sub.Generation != s.Generation || (sub.Halt != HaltSkipFuse && c.Log.position() != s.Position)):
			return "was edited or moved to another event"
		default:
			return ""
		}
	})
}

// Unsubscribe is like [Unsubscribe], but is refused if it would lose dead letters or a backlog that were not seen.
// A backlog that has only grown does not count, or the subscription of a busy stream could never be removed.
func (s Seen) Unsubscribe(c *Change) error {
	return s.applyUnless(Unsubscribe, func(c *Change) string {
		switch {
		case c.Sub.SkipCount != s.SkipCount:
			return "has gained dead letters"
		case s.Lag == 0 && c.Log.Next != nil:
			return "has gained events that wait for delivery"
		default:
			return ""
		}
	})(c)
}
