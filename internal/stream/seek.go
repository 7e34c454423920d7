package stream

import (
	"fmt"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// Seek moves the cursor, so that delivery continues with the first matching event after the given id.
// It resets the failure counts, but does not end a halt or a pause.
func Seek(after int64) Action {
	return func(c *Change) error {
		if err := CheckSeek(after, c.Log.Head); err != nil {
			return err
		}
		c.record(CursorMoved, SystemEvent{From: new(c.Log.position()), To: new(after)})
		c.recordPassedOver(after)

		s := &c.Sub
		s.Cursor = after
		s.Requeued = nil
		s.SkipStreak = nil
		s.UnbatchedThrough = 0
		s.resetRetries()
		s.Generation++
		return nil
	}
}

// CheckSeek refuses an id that the log has not reached. head is the id of its newest event.
func CheckSeek(after, head int64) error {
	if after < 0 || after > head {
		return fault.Field("after", "after must be from 0 to %d, the id of the newest event", head)
	}
	return nil
}

// SeekEffect counts the matching events whose fate a seek changes. Both counts are exact.
type SeekEffect struct {
	// Replayed counts the events behind the cursor that wait after the seek, whether or not they were ever delivered.
	Replayed int
	// PassedOver counts the waiting events that the seek gives up.
	PassedOver int
}

// SeekEffectOf works out the effect of a seek. between counts the matching events between its id and the cursor.
func (s Subscription) SeekEffectOf(after int64, between int) SeekEffect {
	effect := SeekEffect{Replayed: between}
	if after > s.Cursor {
		effect = SeekEffect{PassedOver: between}
	}
	// These events wait although they are behind the cursor.
	for _, id := range s.Requeued {
		if id <= after {
			effect.PassedOver++
		} else {
			effect.Replayed--
		}
	}
	return effect
}

// Describe returns the effect as what follows "will", as in "send 3 events again". A trigger sends nothing.
func (e SeekEffect) Describe(isTrigger bool) string {
	verb := "send"
	if isTrigger {
		verb = "read"
	}
	var parts []string
	if e.Replayed > 0 {
		parts = append(parts, fmt.Sprintf("%s %s again", verb, text.Count(e.Replayed, "event")))
	}
	if e.PassedOver > 0 {
		parts = append(parts, "pass over "+text.Count(e.PassedOver, "event"))
	}
	if len(parts) == 0 {
		return verb + " no event again, and pass over none"
	}
	return strings.Join(parts, " and ")
}

// SeenSeek is what a page said that a seek would do.
type SeenSeek struct {
	Seen
	SeekEffect
}

// Check returns an error unless a seek would still do what the page said. Events that have only arrived do not
// count, because they wait with or without the seek.
func (s SeenSeek) Check(sub Subscription, effect SeekEffect) error {
	if err := s.CheckSame(sub); err != nil {
		return err
	}
	switch {
	case sub.Generation != s.Generation:
		return ChangedSinceSeen(sub.Name, "was edited or moved to another event")
	case effect != s.SeekEffect:
		return ChangedSinceSeen(sub.Name, "has gone on to other events")
	default:
		return nil
	}
}

// EffectField is the name of the form field that holds a [SeekEffect].
const EffectField = "effect"

const effectFormat = "%d:%d"

// String returns the text that [ParseSeekEffect] reads.
func (e SeekEffect) String() string {
	return fmt.Sprintf(effectFormat, e.Replayed, e.PassedOver)
}

// ParseSeekEffect reads the value of a form's [EffectField].
func ParseSeekEffect(value string) (SeekEffect, error) {
	var e SeekEffect
	if _, err := fmt.Sscanf(value, effectFormat, &e.Replayed, &e.PassedOver); err != nil {
		return SeekEffect{}, errNotSeen
	}
	return e, nil
}
