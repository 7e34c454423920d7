package stream

import "testing"

func TestSkipIsOfferedOnlyIfAnEventMayBeAtFault(t *testing.T) {
	for name, c := range map[string]struct {
		progress Progress
		want     bool
	}{
		"a refused event":          {Progress{Halt: HaltFailingEvent, Attempts: 15}, true},
		"the fuse":                 {Progress{Halt: HaltSkipFuse, SkipStreak: []int64{1, 2, 3}}, true},
		"a loop":                   {Progress{Halt: HaltTriggerLoop, Attempts: 1}, true},
		"a refused card":           {Progress{Halt: HaltCardRefused, Attempts: 1}, true},
		"an unavailable receiver":  {Progress{Halt: HaltReceiverUnavailable, Attempts: 15}, false},
		"a receiver that is gone":  {Progress{Halt: HaltGone, Attempts: 2}, false},
		"a lost address":           {Progress{Halt: HaltReplaced, Attempts: 2}, false},
		"a missing profile":        {Progress{Halt: HaltNoProfile}, false},
		"a refusal, then a seek":   {Progress{Halt: HaltFailingEvent}, false},
		"the fuse, then a seek":    {Progress{Halt: HaltSkipFuse}, false},
		"a refusal, still retried": {Progress{Attempts: 3}, false},
	} {
		s := Status{Subscription: Subscription{Progress: c.progress}, Lag: 1}
		if s.CanSkip() != c.want {
			t.Errorf("after %s, CanSkip is %t", name, !c.want)
		}
	}
}
