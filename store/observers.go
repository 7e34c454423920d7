package store

import "andon/internal/stream"

// observers holds everything that reacts to an event in the transaction that appends it.
type observers struct {
	halted    []stream.Subscription // halted holds the halted subscriptions that have a resume_on.
	watchdogs []stream.Watchdog
}

func (t *tx) cachedObservers() (*observers, error) {
	if t.observers != nil {
		return t.observers, nil
	}
	halted, err := selectRows(&t.view, bindSubscription, `FROM subscriptions WHERE halt != '' AND resume_on != ''`)
	if err != nil {
		return nil, err
	}
	watchdogs, err := selectRows(&t.view, bindWatchdog, `FROM watchdogs`)
	if err != nil {
		return nil, err
	}
	t.observers = &observers{halted: halted, watchdogs: watchdogs}
	return t.observers, nil
}

// notifyObservers matches a new event against the watchdogs and each resume_on.
func (t *tx) notifyObservers(e stream.Event) error {
	waiting, err := t.cachedObservers()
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
