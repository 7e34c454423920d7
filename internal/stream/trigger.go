package stream

import (
	"fmt"
	"slices"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// This file has the rules of a trigger, which is a subscription whose receiver is the board. Its card is stored in the
// transaction that moves its cursor, so it needs no calls and no retries, and creates each card exactly once.

const (
	// MaxUnfinishedCards is the number of a trigger's unfinished cards at which it waits.
	MaxUnfinishedCards = 100
	// MaxTriggerDepth limits a chain of cards, each of which a trigger created for an event about the one before.
	MaxTriggerDepth = 5
)

// The reasons to halt a trigger.
const (
	HaltNoProfile   HaltReason = "no_profile"    // Its card names a profile that is not in config.yaml.
	HaltNotInConfig HaltReason = "not_in_config" // It has left config.yaml while events were waiting for it.
	HaltTriggerLoop HaltReason = "trigger_loop"  // Its next card would be deeper than [MaxTriggerDepth].
	HaltCardRefused HaltReason = "card_refused"  // The board refused its next card.
)

// TriggerActor returns the actor of a trigger's cards and events.
func TriggerActor(name string) string {
	return "trigger:" + name
}

// CheckNotTrigger refuses, for a trigger, an action that only makes sense for a subscription with a receiver.
func (s Subscription) CheckNotTrigger(verb string) error {
	if s.IsTrigger && s.Halt == HaltNotInConfig {
		return fault.New(fault.Conflict, "cannot %s the trigger %s: put it back in config.yaml first", verb, s.Name)
	}
	if s.IsTrigger {
		return fault.New(fault.Conflict,
			"cannot %s the trigger %s: it is in config.yaml, so change it there, and run `andon reload`", verb, s.Name)
	}
	return nil
}

// CheckRemovable refuses to remove a trigger that config.yaml still has.
func (s Subscription) CheckRemovable() error {
	if s.Halt == HaltNotInConfig {
		return nil
	}
	return s.CheckNotTrigger("remove")
}

// HaltForLeavingConfig keeps the events that wait for a trigger which has left config.yaml, until a person decides.
func HaltForLeavingConfig(c *Change) error {
	if c.Sub.Halt != HaltNotInConfig {
		c.Sub.setError("")
		c.halt(HaltNotInConfig)
	}
	return nil
}

// IsFull reports whether the subscription is a trigger that creates no card until one of its cards is finished.
func (s Status) IsFull() bool {
	return s.UnfinishedCards >= MaxUnfinishedCards
}

// FullNote says why a full trigger waits.
var FullNote = fmt.Sprintf("waits until one of its %d unfinished cards is done or archived", MaxUnfinishedCards)

// LoadTrigger makes a trigger's subscription follow config.yaml. A new one, which has no ID yet, starts from now.
// The caller generates the marker, because it is random.
func LoadTrigger(name string, policy *task.Policy, marker string) Action {
	return func(c *Change) error {
		trigger := policy.Triggers[name]
		filter := FilterOf(trigger)
		switch s := &c.Sub; {
		case s.ID == 0:
			*s = Subscription{Name: name, Marker: marker, CreatedAt: c.Now, IsTrigger: true}
			s.Settings = DefaultSettings()
			s.Filter, s.Cursor = filter, c.Log.Head
			c.addSpan(OutcomeBeforeStart, 0, s.Cursor, Filter{})
		case !s.Equal(filter):
			// The cursor may be far behind the log's head, and the new filter must not get cards for that history.
			// It stops before the first event that waits, so none of those is lost.
			s.Filter, s.Cursor = filter, c.Log.position()
			c.addSpan(OutcomeNotSelected, 0, s.Cursor, Filter{})
			s.resetRetries() // The event at which it halted may no longer be the next.
			s.Generation++
		}
		c.haltWhileMissing(policy.MissingProfiles(trigger.Card))
		return nil
	}
}

// FilterOf returns the streams and kinds of a trigger.
func FilterOf(trigger task.Trigger) Filter {
	return Filter{Streams: trigger.Streams, Kinds: trigger.Kinds}
}

// IsLoadedFrom reports whether a trigger may create cards under a policy, which [LoadTrigger] may not have seen yet.
func (s Subscription) IsLoadedFrom(policy *task.Policy) bool {
	trigger, exists := policy.Triggers[s.Name]
	return exists && s.Equal(FilterOf(trigger)) && len(policy.MissingProfiles(trigger.Card)) == 0
}

// haltWhileMissing halts a trigger that names unknown profiles, and ends that halt once it names none.
func (c *Change) haltWhileMissing(profiles []string) {
	isHalted := c.Sub.Halt == HaltNoProfile
	if len(profiles) == 0 {
		if isHalted || c.Sub.Halt == HaltNotInConfig {
			c.resumeDelivery(false)
			c.Sub.setError("")
		}
		return
	}
	c.Sub.setError("there is no profile " + text.JoinOr(profiles) + " in config.yaml")
	if !isHalted {
		c.halt(HaltNoProfile)
	}
}

// setError records an error that quotes no receiver, so a viewer may see all of it.
func (p *Progress) setError(message string) {
	p.LastError, p.LastErrorSummary = message, message
}

// Fire moves a trigger through a batch, up to the first event that needs a card, and asks for that card.
// haveCards lists the events for which the trigger has created one before, as it may have after a seek.
func Fire(trigger task.Trigger, b Batch, haveCards []int64) Action {
	return func(c *Change) error {
		s := &c.Sub
		if b.Redrive {
			e := b.Events[0]
			c.RemovedDeadLetters = []int64{e.ID}
			if !slices.Contains(haveCards, e.ID) {
				c.createCard(trigger, e)
			}
			return nil
		}
		i := slices.IndexFunc(b.Events, func(e Event) bool {
			return !slices.Contains(haveCards, e.ID) && trigger.Where.Matches(e.Payload)
		})
		if i < 0 {
			c.readThrough(b.Events[len(b.Events)-1].ID)
			return nil
		}
		e := b.Events[i]
		if e.TriggerDepth >= MaxTriggerDepth {
			c.haltAt(e, HaltTriggerLoop, fmt.Sprintf("event %d (%s) ends a chain of %d cards from triggers: "+
				"narrow this trigger's kinds or where in config.yaml, and reload", e.ID, e.Kind, e.TriggerDepth))
			return nil
		}
		c.readThrough(e.ID)
		s.setError("")
		c.RemovedDeadLetters = []int64{e.ID} // After a seek, the event may be a dead letter too.
		c.createCard(trigger, e)
		return nil
	}
}

// readThrough moves a trigger's cursor past events, each of which either has a card or does not meet its where.
func (c *Change) readThrough(id int64) {
	c.addSpan(OutcomeUnmatched, c.Sub.Cursor, id, c.Sub.Filter)
	c.Sub.advanceTo(id)
}

// haltAt halts a trigger just before an event for which it cannot create a card.
func (c *Change) haltAt(e Event, reason HaltReason, message string) {
	c.readThrough(e.ID - 1)
	c.Sub.setError(message)
	c.Sub.Attempts = 1
	c.countFailure()
	c.halt(reason)
}

// TriggerCard is a card that a trigger asks for, with the event that it is for.
type TriggerCard struct {
	Draft task.Draft
	Event Event
}

func (c *Change) createCard(trigger task.Trigger, e Event) {
	origin := task.Origin{Trigger: c.Sub.Name, EventID: e.ID, TriggerDepth: e.TriggerDepth + 1}
	// A viewer can read any title.
	c.NewCard = &TriggerCard{Draft: trigger.CardFor(origin, e.ForViewer().Payload), Event: e}
	c.Sub.DeliveredAt = c.Now
	c.countDelivered(1)
}

// RecordRefusedCard halts a trigger at the event whose card the board has refused, or keeps that as a dead letter.
// b is the batch that [Fire] had.
func RecordRefusedCard(b Batch, e Event, reason string) Action {
	return func(c *Change) error {
		switch {
		case c.Sub.Generation != b.Sub.Generation: // A person has moved the cursor since.
		case b.Redrive:
			c.FailedRedrive = &DeadLetter{Event: e, Error: reason, ErrorSummary: reason}
			c.countFailure()
		default:
			c.haltAt(e, HaltCardRefused, reason)
		}
		return nil
	}
}
