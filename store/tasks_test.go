package store

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
)

func TestACardAndItsRunAreReadAsTheyWereWritten(t *testing.T) {
	b := newBoard(t)
	id := b.create(task.Draft{IdempotencyKey: "k", Settings: task.Settings{
		Title: "T", Body: "B", Assignee: "shell", Priority: -3, Tenant: "acme",
		Workspace:  task.Workspace{Kind: task.Dir, Path: "/w"},
		MaxRetries: 1, MaxRuntime: 1500 * time.Millisecond, ScheduledAt: time.Unix(1e9, 0), AtMostOnce: true,
	}})
	closed := b.finish(b.claim()[0].Run, 3, "boom")
	if got := must(b.Runs.Get(t.Context(), closed.ID))(t); !reflect.DeepEqual(got, closed) {
		t.Errorf("read %+v\nwrote %+v", got, closed)
	}
	handoff := task.Handoff{Summary: "S", Result: "R", Metadata: json.RawMessage(`{"z":1.10}`)}
	for _, action := range []task.Action{task.AddComment("blocked"), task.Complete(handoff, false)} {
		written := b.apply(id, action)
		if !reflect.DeepEqual(b.get(id), written) {
			t.Errorf("read %+v\nwrote %+v", b.get(id), written)
		}
	}
}

func TestChildrenFollowTheirParents(t *testing.T) {
	b := newBoard(t)
	p1 := b.create(draft("p1", ""))
	p2 := b.create(draft("p2", ""))
	child := b.create(draft("child", "shell", p1, p2, p1))
	b.apply(p1, task.Complete(task.Handoff{}, false))
	b.apply(p1, task.Archive)
	b.apply(p2, task.Archive)
	why := b.get(child).Waiting
	if why == nil || !strings.Contains(why.Detail, "“p2”") || !strings.Contains(why.Detail, "archived unfinished") {
		t.Fatalf("the child waits for %+v", why)
	}
	if stranded := must(b.Snapshot(t.Context()))(t).AbandonedLinks; len(stranded) != 1 || stranded[0].Parent != p2 {
		t.Errorf("stranded are %v", stranded)
	}
	b.apply(p2, task.Reopen)
	b.apply(p2, task.Complete(task.Handoff{}, false))
	b.wantStatus(child, task.Ready)
	b.apply(p1, task.Reopen)
	b.wantStatus(child, task.Todo)
	must(b.Tasks.Unlink(t.Context(), "admin", Link{Parent: p1, Child: child}))(t)
	b.wantStatus(child, task.Ready)
}

func TestARefusalChangesNothing(t *testing.T) {
	b := newBoard(t)
	top := b.create(draft("top", ""))
	bottom := b.create(draft("bottom", "", b.create(draft("middle", "", top))))
	before := b.head()

	cycle := Link{Parent: bottom, Child: top}
	if _, err := b.Tasks.Link(t.Context(), "admin", cycle); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("a cycle gives %v", err)
	}
	orphan := draft("orphan", "", top, "t_00000000")
	if _, err := b.Tasks.Create(t.Context(), "admin", orphan); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("an unknown parent gives %v", err)
	}
	if _, err := b.Tasks.Apply(t.Context(), top, "admin", task.Unblock("a note")); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("unblocking a ready card gives %v", err)
	}
	details := must(b.Tasks.Details(t.Context(), top))(t)
	if b.head() != before || len(details.Comments) > 0 || len(details.Parents) > 0 || len(details.Children) != 1 {
		t.Errorf("something changed: %+v", details)
	}
}

func TestAKnownKeyReturnsTheUnarchivedCard(t *testing.T) {
	b := newBoard(t)
	d := draft("nightly", "")
	d.IdempotencyKey = "2027-03-01"
	first := b.create(d)
	again := must(b.Tasks.Create(t.Context(), "admin", d))(t)
	if again.ID != first || !again.Existed {
		t.Errorf("got %s, existed %v", again.ID, again.Existed)
	}
	b.apply(first, task.Archive)
	if b.create(d) == first {
		t.Error("the archived card was returned")
	}
}

func TestSearchFindsTitlesBodiesAndErrorsAndTakesNoOperators(t *testing.T) {
	b := newBoard(t)
	b.create(task.Draft{Settings: task.Settings{
		Title: "Export invoices", Body: "psql -f Übersicht.sql", Assignee: "shell", MaxRetries: 1,
	}})
	renamed := b.create(draft("Old name", ""))
	b.finish(b.claim()[0].Run, 1, "connection refused")
	b.apply(renamed, task.Edit(func(s *task.Settings) error {
		s.Title = "Export OR import"
		return nil
	}))
	for search, want := range map[string]int{
		"export": 2, "INVOI": 1, "übersicht": 1, "refused connection": 1, "old": 0, "invoices OR name": 0,
		`"export`: 2, "export -invoices": 1, "*": 0, "')--": 0, string(renamed): 1,
	} {
		if got := must(b.Tasks.List(t.Context(), TaskFilter{Search: search}, 0, 10))(t); len(got) != want {
			t.Errorf("%q finds %d cards, want %d", search, len(got), want)
		}
	}
}

func TestTheBoardShowsStoredCountsAndTheFirstOfEachColumn(t *testing.T) {
	b := newBoard(t)
	for range 5 {
		b.apply(b.create(draft("done", "shell")), task.Complete(task.Handoff{}, false))
	}
	moved := b.create(draft("failed", "shell"))
	b.apply(moved, task.Block("x", ""))
	b.apply(moved, task.Edit(func(s *task.Settings) error {
		s.Assignee = "one"
		return nil
	}))

	got := map[task.Status][2]int{}
	depth := func(task.Status) int { return 2 }
	for _, column := range must(b.Tasks.Board(t.Context(), TaskFilter{}, depth))(t).Columns {
		if column.Count > 0 {
			got[column.Status] = [2]int{column.Count, len(column.Cards)}
		}
	}
	if want := map[task.Status][2]int{task.Done: {5, 2}, task.Blocked: {1, 1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the columns are %v", got)
	}
	want := map[string]map[task.Status]int{"shell": {task.Done: 5}, "one": {task.Blocked: 1}}
	if stats := must(b.Tasks.Stats(t.Context()))(t); !reflect.DeepEqual(stats.ByAssignee, want) {
		t.Errorf("the counts are %v", stats.ByAssignee)
	}
}
