package task

import "testing"

func TestWhatChangesACardsVersion(t *testing.T) {
	parent := Task{ID: "t_0000000a", State: State{CompletedAt: epoch}}
	for name, c := range map[string]struct {
		action  Action
		changes bool
	}{
		"a move":                  {Block("stop", ""), true},
		"a move with a note":      {WithNote("again", Reclaim), true},
		"an edit":                 {edit(func(s *Settings) { s.Body = "other" }), true},
		"another assignee":        {Assign("shell"), true},
		"a person's comment":      {AddComment("hm"), true},
		"a new parent":            {Link(parent, LinkState{}), true},
		"a parent less":           {Unlink(parent, LinkState{Linked: true}), true},
		"an edit that is none":    {edit(func(*Settings) {}), false},
		"a link that is there":    {Link(parent, LinkState{Linked: true}), false},
		"a heartbeat":             {Heartbeat("half way"), false},
		"a worker's comment":      {ByWorker(AddComment("hm")), false},
		"the start of the worker": {RecordSpawn(7), false},
	} {
		card := cardIn(t, Running)
		want := card.Task.Version
		if c.changes {
			want++
		}
		if got := card.do(c.action).Task.Version; got != want {
			t.Errorf("%s gives the version %d, want %d", name, got, want)
		}
	}
}
