package stream

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Start says where a new subscription's cursor is.
type Start string

// The places to start.
const (
	Now       Start = "now"
	Beginning Start = "beginning"
)

// Subscribe makes a subscription. Its secret and its marker are random, so the caller draws them.
func Subscribe(name string, settings Settings, start Start, secret, marker string) Action {
	return func(c *Change) error {
		name, nameErr := limit.Name("name", name)
		start, startErr := limit.OneOf("start", string(cmp.Or(start, Now)), []Start{Now, Beginning})
		settings, settingsErr := settings.clean()
		if err := cmp.Or(nameErr, settingsErr, startErr, c.checkReceiver(settings.Receiver)); err != nil {
			return err
		}
		c.Sub = Subscription{Name: name, Marker: marker, CreatedAt: c.Now, Settings: settings, Keys: Keys{Secret: secret}}
		if start == Now {
			c.Sub.Cursor = c.Log.Head
		}
		return nil
	}
}

func (c *Change) checkReceiver(name string) error {
	if name != "" && name != c.Sub.Receiver && !slices.Contains(c.Log.Receivers, name) {
		return fault.Field("receiver", "there is no receiver %s in config.yaml: add it there, and run `andon reload`", text.Quote(name))
	}
	return nil
}

// Edit changes the settings and keeps the cursor. The function sees no headers, and sets them only to replace them.
func Edit(edit func(*Settings) error) Action {
	return func(c *Change) error {
		s := &c.Sub
		old, edited := s.Settings, s.Settings
		edited.Headers = nil
		if err := edit(&edited); err != nil {
			return err
		}
		if edited.Headers == nil && Host(edited.URL) == Host(old.URL) { // another host must not get them
			edited.Headers = maps.Clone(old.Headers)
		}
		edited, err := edited.clean()
		if err := cmp.Or(err, c.checkReceiver(edited.Receiver)); err != nil {
			return err
		}
		if !edited.Equal(old.Filter) {
			if c.Log.Next != nil {
				return fault.New(fault.Conflict, "the streams and kinds of %s cannot change while events wait: let it catch up, or seek past them", s.Name)
			}
			s.Cursor = c.Log.Head
			s.Generation++
		}
		if edited.URL != old.URL || edited.Receiver != old.Receiver {
			s.endBackoff()
			s.Strikes, s.DeliveredAt = 0, time.Time{}
			s.Generation++
		}
		s.Settings = edited
		return nil
	}
}

// Resume ends a halt or a pause. With skip, what caused the halt is left as dead letters.
func Resume(skip bool) Action {
	return func(c *Change) error {
		s := &c.Sub
		switch {
		case s.Halt == "" && s.PausedBy == "":
			return fault.New(fault.Conflict, "cannot resume %s: it is %s, and neither halted nor paused", s.Name, s.State())
		case s.Halt == "" && skip:
			return fault.New(fault.Conflict, "%s is only paused, so there is nothing to skip: resume it without", s.Name)
		}
		s.PausedBy, s.PausedAt = "", time.Time{}
		c.restart(skip)
		return nil
	}
}

// ResumesOn reports whether an event ends the subscription's halt.
func (s Subscription) ResumesOn(e Event) bool {
	return s.Halt != "" && s.Halt != Gone && e.Kind == s.ResumeOn && e.Stream != System
}

// ResumeOnEvent ends a halt because its resume_on has come. A pause stays.
func ResumeOnEvent(c *Change) error {
	c.restart(false)
	return nil
}

func (c *Change) restart(skip bool) {
	s := &c.Sub
	switch {
	case s.Halt == SkipFuse && !skip:
		// The receiver was at fault, so nothing is lost or reordered.
		s.Retaken, c.Revived = slices.Concat(c.Log.StillDead, s.Retaken), c.Log.StillDead
		s.Generation++
	case s.Halt != SkipFuse && skip && c.Log.Next != nil:
		c.bury(*c.Log.Next)
		s.Generation++
	}
	c.notify(DeliveryResumed, Notice{Reason: string(s.Halt), Cursor: new(s.Cursor), Skip: skip})
	s.Halt, s.HaltedAt, s.Streak = "", time.Time{}, nil
	s.calm()
}

// Pause stops the calls until a person resumes them. Pausing twice is harmless.
func Pause(c *Change) error {
	if c.Sub.PausedBy == "" {
		c.Sub.PausedBy, c.Sub.PausedAt = c.Actor, c.Now
		c.notify(DeliveryPaused, Notice{})
	}
	return nil
}

// RetryNow ends a backoff, if there still is one.
func RetryNow(c *Change) error {
	if state := c.Sub.State(); state == Halted || state == Paused {
		return fault.New(fault.Conflict, "cannot retry %s now: it is %s; resume it", c.Sub.Name, state)
	}
	c.Sub.endBackoff()
	return nil
}

// Seek moves the cursor, so that the next event is the first that matches after an id.
func Seek(after int64) Action {
	return func(c *Change) error {
		if after < 0 || after > c.Log.Head {
			return fault.Field("after", "after must be from 0 to %d, the id of the newest event", c.Log.Head)
		}
		s, from := &c.Sub, c.Log.Head
		if c.Log.Next != nil {
			from = c.Log.Next.ID - 1
		}
		c.notify(CursorMoved, Notice{From: new(from), To: new(after)})
		s.Cursor, s.Retaken, s.Streak, s.PinnedThrough = after, nil, nil, 0
		s.calm()
		s.Generation++
		return nil
	}
}

// Unsubscribe records the end of a subscription, with where it had come to.
func Unsubscribe(c *Change) error {
	c.notify(SubscriptionRemoved, Notice{Cursor: new(c.Sub.Cursor)})
	return nil
}

// Discard drops dead letters, and records which they were.
func Discard(ids []int64) Action {
	return func(c *Change) error {
		c.Revived = ids
		for some := range slices.Chunk(ids, limit.Batch) {
			c.notify(LettersDiscarded, Notice{EventIDs: some})
		}
		return nil
	}
}
