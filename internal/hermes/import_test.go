package hermes

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"andon/internal/hermes/hermestest"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
)

// destination is a store to import into. Its helpers end the test on an error.
type destination struct {
	*store.Store
	t    *testing.T
	path string
}

func newDestination(t *testing.T) destination {
	t.Helper()
	policy := task.DefaultPolicy()
	policy.Profiles = map[string]task.Profile{"shell": {Completion: task.CompleteByExit}}
	path := filepath.Join(t.TempDir(), "andon.db")
	s := must(store.Open(t.Context(), path, policy))(t)
	t.Cleanup(func() { check(t, s.Close()) })
	return destination{Store: s, t: t, path: path}
}

func (d destination) tryImport(ctx context.Context, path string) (Imported, error) {
	d.t.Helper()
	source := must(Open(d.t.Context(), path))(d.t)
	defer source.Close()
	return source.ImportInto(ctx, d.Store, "admin")
}

func (d destination) importFrom(path string) Imported {
	d.t.Helper()
	return must(d.tryImport(d.t.Context(), path))(d.t)
}

func (d destination) create(draft task.Draft) task.ID {
	d.t.Helper()
	return must(d.Tasks.Create(d.t.Context(), "admin", draft))(d.t).ID
}

func (d destination) get(id task.ID) task.Card {
	d.t.Helper()
	return must(d.Tasks.Get(d.t.Context(), id))(d.t)
}

func (d destination) claim() []store.Claim {
	d.t.Helper()
	return must(d.Runs.Claim(d.t.Context()))(d.t).Runs
}

func (d destination) head() int64 {
	d.t.Helper()
	return must(d.Events.Head(d.t.Context()))(d.t)
}

func leftOut(im Imported) map[string][]string {
	examples := map[string][]string{}
	for _, r := range im.LeftOut {
		examples[r.What] = r.Examples
	}
	return examples
}

// boardWithHistory creates a Hermes board that has a run, a comment, events and an attachment.
func boardWithHistory(t *testing.T) string {
	t.Helper()
	path := hermestest.New(t, `
		INSERT INTO tasks (id, title, assignee, status, idempotency_key) VALUES
			('a', 'Wind the clock', 'shell', 'running', 'same'),
			('b', 'Oil it', 'smith', 'blocked', 'same'),
			('c', 'Dust it', 'smith', 'blocked', NULL),
			('d', 'Buy it', 'retired', 'done', NULL);
		INSERT INTO task_runs (id, task_id, profile, status) VALUES (1, 'a', 'shell', 'running');
		INSERT INTO task_comments (task_id, author, body) VALUES ('a', 'ada', 'Gently');
		INSERT INTO task_events (task_id, run_id, kind, payload) VALUES
			('a', 1, 'claimed', NULL),
			('b', NULL, 'blocked', '{"reason": "no key"}'),
			('c', NULL, 'blocked', '{"reason": "No key"}');
		INSERT INTO task_attachments (task_id, filename, stored_path) VALUES ('a', 'manual.txt', 'stored');`)
	check(t, os.WriteFile(filepath.Join(filepath.Dir(path), "stored"), []byte("Turn left."), 0o600))
	return path
}

func TestImportedLinksKeepTheBoardsRules(t *testing.T) {
	d := newDestination(t)
	got := d.importFrom(hermestest.New(t, `
		INSERT INTO tasks (id, status, completed_at) VALUES
			('early', 'ready', NULL), ('open', 'ready', NULL), ('done', 'done', NULL),
			('shelved', 'archived', 1700000099), ('dropped', 'archived', NULL),
			('free', 'todo', NULL), ('x', 'todo', NULL), ('y', 'todo', NULL);
		INSERT INTO task_links VALUES
			('open', 'early'), ('open', 'early'), ('done', 'free'), ('shelved', 'free'), ('dropped', 'free'),
			('gone', 'free'), ('free', 'gone'), ('x', 'y'), ('y', 'x'), ('x', 'x')`))
	want(t, "links", got.Links, 4)
	want(t, "left out", leftOut(got), map[string][]string{
		string(task.AbandonedLinks):       {"dropped → free"},
		string(task.CyclicLinks):          {"x → x", "x → y"},
		"links to a card that is missing": {"free → gone", "gone → free"},
	})
	statuses := map[task.ID]task.Status{"early": task.Todo, "free": task.Ready, "x": task.Todo, "y": task.Ready}
	for id, status := range statuses {
		want(t, "the status of "+string(id), d.get(id).Status, status)
	}
	must(d.Tasks.Apply(t.Context(), "open", "admin", task.Complete(task.Handoff{}, false)))(t)
	want(t, "the child of a completed card", d.get("early").Status, task.Ready)
}

func TestImportedCardsJoinABoardInUse(t *testing.T) {
	d := newDestination(t)
	ctx := t.Context()
	d.create(task.Draft{Settings: task.Settings{Title: "native", Assignee: "shell"}})
	native := must(d.Runs.Apply(ctx, d.claim()[0].Run, task.Close(task.Exit{Ending: task.Exited, Code: new(0)})))(t)
	got := d.importFrom(boardWithHistory(t))
	want(t, "result", got.ImportResult, store.ImportResult{
		Cards: 4, Comments: 1, Runs: 1, Events: 3, Attachments: 1, Paused: true, MissingProfiles: []string{"smith"},
	})

	details := must(d.Tasks.Details(ctx, "a"))(t)
	want(t, "the run's id", details.Runs[0].ID, native.ID+1)
	want(t, "the event's run", task.RunID(details.Events[0].RunID), native.ID+1)
	want(t, "comments", details.Comments, []task.Comment{
		{ID: 1, Author: "ada", Body: "Gently", CreatedAt: time.Unix(1700000010, 0)},
	})
	var manual strings.Builder
	check(t, d.Attachments.Copy(ctx, &manual, details.Attachments[0]))
	want(t, "attachment", manual.String(), "Turn left.")

	want(t, "cards that share the cause of one that a person blocked", d.get("b").SameCauseCount, 0)
	want(t, "blocked", must(d.Tasks.Stats(ctx))(t).ByStatus[task.Blocked], 2)
	want(t, "found", len(must(d.Tasks.List(ctx, store.TaskFilter{Search: "clock"}, 0, 10))(t)), 1)
	want(t, "recent runs", len(must(d.Runs.List(ctx, store.RunFilter{Since: native.StartedAt}, 0, 10))(t)), 1)
	want(t, "all runs", len(must(d.Runs.List(ctx, store.RunFilter{Since: time.Unix(1, 0)}, 0, 10))(t)), 2)
	sameKey := task.Draft{Settings: task.Settings{Title: "again"}, IdempotencyKey: "same"}
	want(t, "the key's card", d.create(sameKey), "b")

	want(t, "claims while paused", len(d.claim()), 0)
	must(d.Profiles.ApplyToBoard(ctx, "admin", task.Resume))(t)
	next := d.claim()[0].Run
	want(t, "the next run's id", next.ID, native.ID+2)
	want(t, "the next run's attempt", next.Attempt, 2)
}

func TestImportedEventsReachNoWildcardAndNoWatchdog(t *testing.T) {
	d := newDestination(t)
	ctx := t.Context()
	must(d.Watchdogs.Create(ctx, stream.Watchdog{
		Name: "w", Stream: stream.Imported, After: "claimed", Expect: []string{"completed"}, Within: time.Hour,
	}))(t)
	d.importFrom(boardWithHistory(t))
	for pattern, count := range map[string]int{"*": 0, "imp*": 0, stream.System: 1, stream.Imported: 3, "": 4} {
		events := must(d.Events.List(ctx, store.EventFilter{Stream: pattern}, 0, 10))(t)
		want(t, "events of "+pattern, len(events), count)
	}
	want(t, "armed timers", must(d.Watchdogs.List(ctx))(t)[0].Armed, 0)
}

func TestASecondImportOnlyAddsNewCards(t *testing.T) {
	d := newDestination(t)
	ctx := t.Context()
	path := boardWithHistory(t)
	d.importFrom(path)
	must(d.Profiles.ApplyToBoard(ctx, "admin", task.Resume))(t)
	hermestest.Exec(t, path, `UPDATE tasks SET status = 'done';
		INSERT INTO task_comments (task_id, body) VALUES ('b', 'Later')`)
	before := must(d.Tasks.Details(ctx, "b"))(t)
	head := d.head()

	again := d.importFrom(path)
	want(t, "with nothing new", []any{again.Cards, again.Known, again.Paused, d.head()}, []any{0, 4, false, head})

	native := string(d.create(task.Draft{Settings: task.Settings{Title: "native"}}))
	hermestest.Exec(t, path, `INSERT INTO tasks (id) VALUES ('e'), ('`+native+`');
		INSERT INTO task_links VALUES ('a', 'e'), ('e', 'b'), ('`+native+`', 'e')`)
	again = d.importFrom(path)
	want(t, "with a new card", []any{again.Cards, again.Links, again.Paused}, []any{1, 1, true})
	want(t, "left out", leftOut(again), map[string][]string{
		"cards whose id belongs to another card here":    {native},
		"links that would change a card imported before": {"e → b"},
		"links to a card that is missing":                {native + " → e"},
	})
	want(t, "the new card", d.get("e").Status, task.Todo)
	want(t, "an old card", must(d.Tasks.Details(ctx, "b"))(t), before)
}

func TestAnImportThatFailsLeavesNothing(t *testing.T) {
	d := newDestination(t)
	// Pausing the board, which writes to guards, is an import's last step.
	db := hermestest.Hold(t, d.path,
		`CREATE TRIGGER trap BEFORE INSERT ON guards BEGIN SELECT raise(ABORT, 'trapped'); END`)
	_, err := d.tryImport(t.Context(), boardWithHistory(t))
	if err == nil || !strings.Contains(err.Error(), "trapped") {
		t.Fatalf("got %v, want the trap's error", err)
	}
	for _, table := range []string{
		"tasks", "task_counts", "task_search", "incidents", "comments",
		"runs", "run_counts", "events", "attachments", "chunks",
	} {
		want(t, table, countRows(t, db, table), 0)
	}
}

func countRows(t *testing.T, db *sql.DB, table string) int {
	t.Helper()
	var n int
	check(t, db.QueryRow(`SELECT count(*) FROM `+table).Scan(&n))
	return n
}

func TestAnImportStopsWhenItsContextEnds(t *testing.T) {
	d := newDestination(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := d.tryImport(ctx, boardWithHistory(t)); !errors.Is(err, context.Canceled) || d.head() != 0 {
		t.Fatalf("got %v and %d events, want a cancellation and none", err, d.head())
	}
}

func TestARepeatedImportRequestGetsTheFirstReport(t *testing.T) {
	d := newDestination(t)
	ctx := store.WithRequest(t.Context(), "request-1")
	path := hermestest.New(t, `INSERT INTO tasks (id, status) VALUES ('a', 'running');
		INSERT INTO task_links VALUES ('gone', 'a')`)
	first := must(d.tryImport(ctx, path))(t)
	want(t, "counts", []int{first.Cards, len(first.LeftOut), len(first.Changed)}, []int{1, 1, 1})
	want(t, "the repeat", must(d.tryImport(ctx, path))(t), first)
}

func TestTheReceiptOfAnImportKeepsItsReleasedForm(t *testing.T) {
	const receipt = `{"LeftOut":[{"What":"a","Count":1,"Examples":["b"]}],"Changed":[{"What":"c","Count":2,` +
		`"Examples":null}],"Cards":3,"Links":4,"Comments":5,"Runs":6,"Events":7,"Attachments":8,` +
		`"Known":9,"Paused":true,"MissingProfiles":["d"]}`
	var got Imported
	check(t, json.Unmarshal([]byte(receipt), &got))
	want(t, "the receipt", string(must(json.Marshal(got))(t)), receipt)
}
