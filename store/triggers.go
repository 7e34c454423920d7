package store

import "andon/internal/stream"

// triggers is what may be waiting for an event.
type triggers struct {
	halted    []stream.Subscription // those with a resume_on
	watchdogs []stream.Watchdog
}

// trigger matches a new event against watchdogs and resume_on, inside the transaction of its append.
func (t *tx) trigger(e stream.Event) (err error) {
	if t.triggers == nil {
		var loaded triggers
		if loaded.halted, err = all(&t.view, bindSubscription, selectSubscriptions+` WHERE halt != '' AND resume_on != ''`); err != nil {
			return err
		}
		if loaded.watchdogs, err = all(&t.view, bindWatchdog, selectWatchdogs); err != nil {
			return err
		}
		t.triggers = &loaded
	}
	waiting := t.triggers
	for _, w := range waiting.watchdogs {
		if err := t.updateTimers(w, w.See(e)); err != nil {
			return err
		}
	}
	for _, sub := range waiting.halted {
		if sub.ResumesOn(e) {
			if _, err := t.changeAndWakeSender(sub, e.Actor, stream.ResumeOnEvent); err != nil {
				return err
			}
		}
	}
	return nil
}
