package store

import (
	"path/filepath"
	"testing"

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
	p.Profiles = map[string]task.Profile{"shell": {Completion: task.ByExit}, "one": {Completion: task.ByExit, MaxInProgress: 1}}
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
