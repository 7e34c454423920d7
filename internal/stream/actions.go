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

// Start says where in the log a new subscription starts.
type Start string

// The places at which a subscription can start.
const (
	StartNow       Start = "now"       // Only future events are delivered. This is the default.
	StartBeginning Start = "beginning" // Existing events are delivered too.
)

// Starts lists every place at which a subscription can start.
var Starts = []Start{StartNow, StartBeginning}

// Subscribe creates a subscription. The caller generates the secret and the marker, because they are random.
func Subscribe(name string, settings Settings, start Start, secret, marker string) Action {
	return func(c *Change) error {
		name, err := limit.CleanName("name", name)
		if err != nil {
			return err
		}
		settings, err := settings.clean()
		if err != nil {
			return err
		}
		settings.Filter, err = resolveFilter(settings.Filter, Filter{})
		if err != nil {
			return err
		}
		start, err := limit.OneOf("start", string(cmp.Or(start, StartNow)), Starts)
		if err != nil {
			return err
		}
		if err := c.checkReceiver(settings); err != nil {
			return err
		}
		c.Sub = Subscription{
			Name:      name,
			Marker:    marker,
			CreatedAt: c.Now,
			Settings:  settings,
			Keys:      Keys{Secret: secret},
		}
		if start == StartNow {
			c.Sub.Cursor = c.Log.Head
			c.addSpan(OutcomeBeforeStart, 0, c.Log.Head, Filter{})
		}
		return nil
	}
}

// checkReceiver returns an error for a receiver that is not in config.yaml. It accepts the subscription's
// current receiver anyway, so that other settings can still be edited after that receiver has been removed.
func (c *Change) checkReceiver(chosen Settings) error {
	if chosen.IsMail() && chosen.URL != c.Sub.URL && !c.Log.HasMailServer {
		return fault.Field("url", "%s", NoMailServer)
	}
	if name := chosen.Receiver; name != "" && name != c.Sub.Receiver && !slices.Contains(c.Log.Receivers, name) {
		return fault.Field("receiver",
			"there is no receiver %s in config.yaml: add it there, and run `andon reload`", text.Quote(name))
	}
	return nil
}

// Edit changes a subscription's settings. Headers may hold secrets, so the edit function gets settings without them.
// If it leaves them nil, the old headers are kept. They follow the URL to another server only with keepHeaders.
func Edit(edit func(*Settings) error, keepHeaders bool) Action {
	return func(c *Change) error {
		s := &c.Sub
		if err := s.CheckNotTrigger("edit"); err != nil {
			return err
		}
		old := s.Settings
		edited := old
		edited.Headers = nil
		if err := edit(&edited); err != nil {
			return err
		}
		replacesHeaders := edited.Headers != nil
		if replacesHeaders && keepHeaders {
			return fault.Field("headers", "either keep the stored headers or replace them, not both")
		}
		edited, err := edited.clean()
		if err != nil {
			return err
		}
		edited.Filter, err = resolveFilter(edited.Filter, old.Filter)
		if err != nil {
			return err
		}
		if err := c.checkReceiver(edited); err != nil {
			return err
		}
		if !replacesHeaders {
			edited.Headers, err = old.headersFor(edited, keepHeaders)
			if err != nil {
				return err
			}
		}

		if !edited.Equal(old.Filter) {
			if c.Log.Next != nil {
				return fault.New(fault.Conflict,
					"the streams and kinds of %s cannot change while events wait: let it catch up, or seek past them",
					s.Name)
			}
			c.setFilter(edited.Filter)
		}
		if edited.URL != old.URL || edited.Receiver != old.Receiver {
			s.endBackoff()
			s.Strikes = 0
			s.DeliveredAt = time.Time{}
			s.Generation++
		}
		if !maps.Equal(edited.Headers, old.Headers) {
			s.endBackoff() // A new token may be what the receiver has been waiting for.
		}
		s.Settings = edited
		if s.Halt == HaltNoMailServer {
			return FollowMailServer(c)
		}
		return nil
	}
}

// setFilter changes which events are delivered from the next waiting one on.
func (c *Change) setFilter(filter Filter) {
	s := &c.Sub
	// The cursor may be far behind the log's head, and the new filter must not deliver that history.
	s.Cursor = max(s.Cursor, c.Log.position())
	c.addSpan(OutcomeNotSelected, 0, s.Cursor, Filter{})
	c.closeTally()
	s.Generation++
	s.Filter = filter
}

// Resume ends a halt and a pause. With skip, the events that caused the halt are not retried, but are dead letters.
func Resume(skip bool) Action {
	return func(c *Change) error {
		s := &c.Sub
		switch {
		case s.Halt == "" && s.PausedBy == "":
			return fault.New(fault.Conflict,
				"cannot resume %s: it is %s, and neither halted nor paused", s.Name, s.State())
		case s.Halt == "" && skip:
			return fault.New(fault.Conflict,
				"%s is only paused, so there is nothing to skip: resume it without", s.Name)
		case s.Halt == HaltNotInConfig:
			return s.CheckNotTrigger("resume")
		case s.Halt == HaltNoProfile:
			return fault.New(fault.Conflict, "cannot resume %s: %s; add that and run `andon reload`, which resumes it",
				s.Name, s.LastError)
		case s.Halt != "" && c.lacksMailServer():
			return fault.New(fault.Conflict, "cannot resume %s: %s", s.Name, NoMailServer)
		case s.NeedsSecret():
			return fault.New(fault.Conflict, "cannot resume %s: its signing secret is lost; get a new one with "+
				"`andon subscription rotate-secret %[1]s`, and give it to the receiver first", s.Name)
		}
		s.PausedBy = ""
		s.PausedAt = time.Time{}
		c.resumeDelivery(skip)
		return nil
	}
}

// ResumesOn reports whether the subscription is halted, and the event is one that should resume it.
func (s Subscription) ResumesOn(e Event) bool {
	needsPerson := s.Halt == HaltGone || s.Halt == HaltReplaced || s.Halt == HaltNoMailServer
	return s.Halt != "" && !needsPerson && e.Kind == s.ResumeOn && e.Stream != System
}

// ResumeOnEvent ends a halt because the subscription's resume_on event has arrived. It does not end a pause.
func ResumeOnEvent(c *Change) error {
	c.resumeDelivery(false)
	return nil
}

// resumeDelivery ends any halt, and resets the failure counts.
func (c *Change) resumeDelivery(skip bool) {
	s := &c.Sub
	switch {
	case s.Halt == HaltSkipFuse && !skip:
		// The receiver was broken, so the events that tripped the fuse are delivered after all, and before any others.
		s.Requeued = slices.Concat(c.Log.StreakDeadLetters, s.Requeued)
		c.RemovedDeadLetters = c.Log.StreakDeadLetters
		s.Generation++
	case s.Halt != HaltSkipFuse && skip && c.Log.Next != nil:
		c.skipEvent(*c.Log.Next)
		s.Generation++
	}
	c.record(DeliveryResumed, SystemEvent{Reason: string(s.Halt), Cursor: new(s.Cursor), Skip: skip})
	s.Halt = ""
	s.HaltedAt = time.Time{}
	s.SkipStreak = nil
	s.resetRetries()
}

// Pause stops all calls until a person resumes the subscription. It does nothing if it is already paused.
func Pause(c *Change) error {
	if c.Sub.PausedBy != "" {
		return nil
	}
	c.Sub.PausedBy = c.Actor
	c.Sub.PausedAt = c.Now
	c.record(DeliveryPaused, SystemEvent{})
	return nil
}

// RetryNow ends the current backoff, if there is one. It keeps the failure counts.
func RetryNow(c *Change) error {
	if state := c.Sub.State(); c.Sub.isStopped() || state == Paused {
		return fault.New(fault.Conflict, "cannot retry %s now: it is %s; resume it", c.Sub.Name, state)
	}
	c.Sub.endBackoff()
	return nil
}

// Unsubscribe records that a subscription is being removed, and where its cursor was. The caller deletes it.
func Unsubscribe(c *Change) error {
	c.record(SubscriptionRemoved, SystemEvent{Cursor: new(c.Sub.Cursor)})
	return nil
}

// Discard removes the dead letters that have the given event ids, and records which they were.
func Discard(ids []int64) Action {
	return func(c *Change) error {
		c.RemovedDeadLetters = ids
		for _, id := range ids {
			c.addSpanOfOne(OutcomeDiscarded, id)
		}
		for chunk := range slices.Chunk(ids, limit.MaxBatch) {
			c.record(DeadLettersDiscarded, SystemEvent{EventIDs: chunk})
		}
		return nil
	}
}
