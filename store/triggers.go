package store

import "andon/internal/stream"

// triggers holds everything that may be waiting for an event. These are not the SQL triggers of the schema.
type triggers struct {
	halted    []stream.Subscription // halted holds the halted subscriptions that have a resume_on.
	watchdogs []stream.Watchdog
}

func (t *tx) cachedTriggers() (*triggers, error) {
	if t.triggers != nil {
		return t.triggers, nil
	}
	halted, err := selectRows(&t.view, bindSubscription, `FROM subscriptions WHERE halt != '' AND resume_on != ''`)
	if err != nil {
		return nil, err
	}
	watchdogs, err := selectRows(&t.view, bindWatchdog, `FROM watchdogs`)
	if err != nil {
		return nil, err
	}
	t.triggers = &triggers{halted: halted, watchdogs: watchdogs}
	return t.triggers, nil
}

// runTriggers matches a new event against the watchdogs and each resume_on, in the transaction that appends it.
func (t *tx) runTriggers(e stream.Event) error {
	waiting, err := t.cachedTriggers()
	if err != nil {
		return err
	}
	for _, w := range waiting.watchdogs {
		if err := t.updateTimers(w, w.Observe(e)); err != nil {
			return err
		}
	}
	for _, sub := range waiting.halted {
		if !sub.ResumesOn(e) {
			continue
		}
		if _, err := t.changeAndWakeSender(sub, e.Actor, stream.ResumeOnEvent); err != nil {
			return err
		}
	}
	return nil
}
