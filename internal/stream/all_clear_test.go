package stream

import (
	"testing"

	"andon/internal/task"
)

func TestAClearedEventSaysWhatClearedByWhomAndHow(t *testing.T) {
	const title = "“Deploy” is blocked"
	for _, test := range []struct {
		event      SystemEvent
		actor      string
		want       string
		isAllClear bool
	}{
		{SystemEvent{Title: title, Reason: "unblocked"}, "ops", "Cleared by ops (unblocked): " + title, true},
		{SystemEvent{Title: title}, task.Dispatcher, "Cleared by Andon: " + title, true},
		{SystemEvent{Removed: true}, "ops", "Cleared by ops: " + removedNotice, true},
		{SystemEvent{Title: title, NeedsPerson: true}, "ops",
			"Still needs a person, for another reason. Changed by ops: " + title, false},
	} {
		test.event.Kind = AttentionCleared
		e := test.event.Event(test.actor)
		if got := e.Describe(); got != test.want || e.IsAllClear() != test.isAllClear {
			t.Errorf("got %q and %v, want %q and %v", got, e.IsAllClear(), test.want, test.isAllClear)
		}
	}
}
