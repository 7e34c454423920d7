package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"andon/internal/hermes"
	"andon/internal/hermes/hermestest"
	"andon/internal/stream"
	"andon/internal/task"
)

func (b board) tryImport(ctx context.Context, path string) (Imported, error) {
	b.t.Helper()
	source := must(hermes.Open(b.t.Context(), path))(b.t)
	defer source.Close()
	return b.Tasks.Import(ctx, "admin", source)
}

func (b board) importFrom(path string) Imported {
	b.t.Helper()
	return must(b.tryImport(b.t.Context(), path))(b.t)
}

func (b board) wantEqual(what string, got, want any) {
	b.t.Helper()
	if !reflect.DeepEqual(got, want) {
		b.t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func leftOut(im Imported) map[string][]string {
	examples := map[string][]string{}
	for _, r := range im.LeftOut {
		examples[r.What] = r.Examples
	}
	return examples
}

func TestImportedLinksKeepTheBoardsRules(t *testing.T) {
	b := newBoard(t)
	got := b.importFrom(hermestest.New(t, `
		INSERT INTO tasks (id, status, completed_at) VALUES ('early', 'ready', NULL), ('open', 'ready', NULL), ('done', 'done', NULL),
			('shelved', 'archived', 1700000099), ('dropped', 'archived', NULL), ('free', 'todo', NULL), ('x', 'todo', NULL), ('y', 'todo', NULL);
		INSERT INTO task_links VALUES ('open', 'early'), ('open', 'early'), ('done', 'free'), ('shelved', 'free'), ('dropped', 'free'),
			('gone', 'free'), ('free', 'gone'), ('x', 'y'), ('y', 'x'), ('x', 'x')`))
	b.wantEqual("links", got.Links, 4)
	b.wantEqual("left out", leftOut(got), map[string][]string{
		string(task.AbandonedLinks):       {"dropped → free"},
		string(task.CyclicLinks):          {"x → x", "x → y"},
		"links to a card that is missing": {"free → gone", "gone → free"},
	})
	for id, status := range map[task.ID]task.Status{"early": task.Todo, "free": task.Ready, "x": task.Todo, "y": task.Ready} {
		b.wantStatus(id, status)
	}
	b.apply("open", task.Complete(task.Handoff{}))
	b.wantStatus("early", task.Ready)
}

const livedIn = `
	INSERT INTO tasks (id, title, assignee, status, idempotency_key) VALUES
		('a', 'Wind the clock', 'shell', 'running', 'same'), ('b', 'Oil it', 'smith', 'blocked', 'same'),
		('c', 'Dust it', 'smith', 'blocked', NULL), ('d', 'Buy it', 'retired', 'done', NULL);
	INSERT INTO task_runs (id, task_id, profile, status) VALUES (1, 'a', 'shell', 'running');
	INSERT INTO task_comments (task_id, author, body) VALUES ('a', 'ada', 'Gently');
	INSERT INTO task_events (task_id, run_id, kind, payload) VALUES
		('a', 1, 'claimed', NULL), ('b', NULL, 'blocked', '{"reason": "no key"}'), ('c', NULL, 'blocked', '{"reason": "No key"}');
	INSERT INTO task_attachments (task_id, filename, stored_path) VALUES ('a', 'manual.txt', 'stored');`

func livedInBoard(t *testing.T) string {
	t.Helper()
	path := hermestest.New(t, livedIn)
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "stored"), []byte("Turn left."), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestImportedCardsJoinABoardInUse(t *testing.T) {
	b, ctx := newBoard(t), t.Context()
	b.create(draft("native", "shell"))
	native := b.finish(b.claim()[0].Run, 0, "")
	got := b.importFrom(livedInBoard(t))
	b.wantEqual("result", got, Imported{
		Report: got.Report, Cards: 4, Comments: 1, Runs: 1, Events: 3, Attachments: 1, Paused: true, MissingProfiles: []string{"smith"},
	})

	story := must(b.Tasks.Details(ctx, "a"))(t)
	b.wantEqual("run ids", []task.RunID{story.Runs[0].ID, task.RunID(story.Events[0].RunID)}, []task.RunID{native.ID + 1, native.ID + 1})
	b.wantEqual("comments", story.Comments, []task.Comment{{Author: "ada", Body: "Gently", CreatedAt: time.Unix(1700000010, 0)}})
	var manual strings.Builder
	b.wantEqual("copying the attachment", b.Attachments.Copy(ctx, &manual, story.Attachments[0]), nil)
	b.wantEqual("attachment", manual.String(), "Turn left.")

	b.wantEqual("cards alike", b.get("b").SameCause, 1)
	b.wantEqual("blocked", must(b.Tasks.Stats(ctx))(t).ByStatus[task.Blocked], 2)
	b.wantEqual("found", len(must(b.Tasks.List(ctx, TaskFilter{Search: "clock"}, 0, 10))(t)), 1)
	b.wantEqual("recent runs", len(must(b.Runs.List(ctx, RunFilter{Since: native.StartedAt}, 0, 10))(t)), 1)
	b.wantEqual("all runs", len(must(b.Runs.List(ctx, RunFilter{Since: time.Unix(1, 0)}, 0, 10))(t)), 2)
	b.wantEqual("the key's card", b.create(task.Draft{Settings: task.Settings{Title: "again"}, IdempotencyKey: "same"}), task.ID("b"))

	b.wantEqual("claims while paused", len(b.claim()), 0)
	must(b.Profiles.ApplyToBoard(ctx, "admin", task.Resume))(t)
	next := b.claim()[0].Run
	b.wantEqual("the next run", []any{next.ID, next.Attempt}, []any{native.ID + 2, 2})
}

func TestAnImportIsNoNews(t *testing.T) {
	b, ctx := newBoard(t), t.Context()
	must(b.Watchdogs.Create(ctx, stream.Watchdog{Name: "w", Stream: stream.Imported, After: "claimed", Expect: []string{"completed"}, Within: time.Hour}))(t)
	b.importFrom(livedInBoard(t))
	for pattern, want := range map[string]int{"*": 0, "imp*": 0, stream.System: 1, stream.Imported: 3, "": 4} {
		b.wantEqual("events of "+pattern, len(must(b.Events.List(ctx, EventFilter{Stream: pattern}, 0, 10))(t)), want)
	}
	b.wantEqual("armed timers", must(b.Watchdogs.List(ctx))(t)[0].Armed, 0)
}

func TestASecondImportOnlyAddsNewCards(t *testing.T) {
	b, ctx := newBoard(t), t.Context()
	path := livedInBoard(t)
	b.importFrom(path)
	must(b.Profiles.ApplyToBoard(ctx, "admin", task.Resume))(t)
	hermestest.Exec(t, path, `UPDATE tasks SET status = 'done'; INSERT INTO task_comments (task_id, body) VALUES ('b', 'Later')`)
	before, head := must(b.Tasks.Details(ctx, "b"))(t), b.head()

	again := b.importFrom(path)
	b.wantEqual("with nothing new", []any{again.Cards, again.Known, again.Paused, b.head()}, []any{0, 4, false, head})

	native := b.create(draft("native", ""))
	hermestest.Exec(t, path, `INSERT INTO tasks (id) VALUES ('e'), ('`+string(native)+`');
		INSERT INTO task_links VALUES ('a', 'e'), ('e', 'b'), ('`+string(native)+`', 'e')`)
	again = b.importFrom(path)
	b.wantEqual("with a new card", []any{again.Cards, again.Links, again.Paused}, []any{1, 1, true})
	b.wantEqual("left out", leftOut(again), map[string][]string{
		"cards whose id belongs to another card here":    {string(native)},
		"links that would change a card imported before": {"e → b"},
		"links to a card that is missing":                {string(native) + " → e"},
	})
	b.wantStatus("e", task.Todo)
	b.wantEqual("an old card", must(b.Tasks.Details(ctx, "b"))(t), before)
}

func TestAnImportThatFailsLeavesNothing(t *testing.T) {
	b, ctx := newBoard(t), t.Context()
	path := livedInBoard(t)
	// Pausing is an import's last step.
	b.wantEqual("the trap", update(ctx, b.Store, func(t *tx) error {
		return t.exec(`CREATE TRIGGER trap BEFORE INSERT ON guards BEGIN SELECT raise(ABORT, 'trapped'); END`)
	}), nil)
	if _, err := b.tryImport(ctx, path); err == nil || !strings.Contains(err.Error(), "trapped") {
		t.Fatalf("got %v, want the trap's error", err)
	}
	for _, table := range []string{"tasks", "task_counts", "task_search", "incidents", "comments", "runs", "run_counts", "events", "attachments", "chunks"} {
		b.wantEqual(table, must(read(ctx, b.Store, func(v *view) (int, error) { return queryInt[int](v, `SELECT count(*) FROM `+table) }))(t), 0)
	}
}

func TestAnImportStopsWhenItsCallerHasGone(t *testing.T) {
	b := newBoard(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.tryImport(ctx, livedInBoard(t)); !errors.Is(err, context.Canceled) || b.head() != 0 {
		t.Fatalf("got %v and %d events, want a cancellation and none", err, b.head())
	}
}
