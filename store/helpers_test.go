package store

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"

	"andon/internal/task"
)

// board is a store in a temporary folder, whose helpers end the test on an error.
type board struct {
	*Store
	t *testing.T
}

func testPolicy() *task.Policy {
	p := task.DefaultPolicy()
	p.RetryBackoff = 0
	p.Profiles = map[string]task.Profile{
		"shell": {Completion: task.CompleteByExit},
		"one":   {Completion: task.CompleteByExit, MaxInProgress: 1},
	}
	return p
}

func newBoard(t *testing.T) board {
	t.Helper()
	s := must(Open(t.Context(), filepath.Join(t.TempDir(), "a b?.db"), testPolicy()))(t)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return board{s, t}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func draft(title, assignee string, parents ...task.ID) task.Draft {
	return task.Draft{Settings: task.Settings{Title: title, Assignee: assignee}, Parents: parents}
}

func (b board) create(d task.Draft) task.ID {
	b.t.Helper()
	return must(b.Tasks.Create(b.t.Context(), "admin", d))(b.t).ID
}

func (b board) apply(id task.ID, action task.Action) task.Card {
	b.t.Helper()
	return must(b.Tasks.Apply(b.t.Context(), id, "admin", action))(b.t)
}

func (b board) get(id task.ID) task.Card {
	b.t.Helper()
	return must(b.Tasks.Get(b.t.Context(), id))(b.t)
}

func (b board) claim() []Claim {
	b.t.Helper()
	return must(b.Runs.Claim(b.t.Context()))(b.t).Runs
}

func (b board) finish(run task.Run, code int, output string) task.Run {
	b.t.Helper()
	exit := task.Exit{Ending: task.Exited, Code: &code, ErrorLine: output, LastLine: output}
	return must(b.Runs.Apply(b.t.Context(), run, task.Close(exit)))(b.t)
}

func (b board) head() int64 {
	b.t.Helper()
	return must(b.Events.Head(b.t.Context()))(b.t)
}

func (b board) wantStatus(id task.ID, want task.Status) {
	b.t.Helper()
	if got := b.get(id).Status; got != want {
		b.t.Fatalf("%s is %s, want %s", id, got, want)
	}
}

// withFakeClock runs a test on a board whose clock jumps ahead whenever the test sleeps.
// Its profile "agent" has a shared breaker.
func withFakeClock(t *testing.T, test func(*testing.T, board)) {
	synctest.Test(t, func(t *testing.T) {
		b := newBoard(t)
		policy := testPolicy()
		policy.Profiles["agent"] = task.Profile{Completion: task.CompleteByExit, SharedBreaker: true}
		policy.ServerURL = "http://andon.test"
		b.SetPolicy(policy)
		b.skipSyncs()
		test(t, b)
	})
}

// skipSyncs speeds up a test of many writes that need not survive a crash.
func (b board) skipSyncs() {
	must(b.writer.conn.ExecContext(b.t.Context(), `PRAGMA synchronous = OFF`))(b.t)
}

func (b board) createMany(n int, d task.Draft) []task.ID {
	b.t.Helper()
	var ids []task.ID
	for range n {
		ids = append(ids, b.create(d))
	}
	return ids
}

// wantClaims claims once, and checks that exactly these cards start.
func (b board) wantClaims(want ...task.ID) []task.Run {
	b.t.Helper()
	var runs []task.Run
	var got []task.ID
	for _, claim := range b.claim() {
		got = append(got, claim.Task.ID)
		runs = append(runs, claim.Run)
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("claimed %v, want %v", got, want)
	}
	return runs
}

func (b board) wantWait(id task.ID, want task.WaitReason) task.Waiting {
	b.t.Helper()
	why := b.get(id).Waiting
	if why == nil || why.Reason != want {
		b.t.Fatalf("%s waits for %+v, want %s", id, why, want)
	}
	return *why
}

func (b board) wantSystemEvents(want ...string) {
	b.t.Helper()
	var got []string
	for _, e := range must(b.Events.List(b.t.Context(), EventFilter{Stream: "system"}, 0, 100))(b.t) {
		got = append(got, e.Kind)
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("the system stream has %v, want %v", got, want)
	}
}
