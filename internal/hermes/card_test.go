package hermes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"andon/internal/hermes/hermestest"
	"andon/internal/limit"
	"andon/internal/task"
)

func TestACardKeepsItsFields(t *testing.T) {
	got := readAll(t, hermestest.New(t, `
		INSERT INTO tasks (id, title, body, assignee, status, priority, created_by, completed_at,
			workspace_kind, workspace_path, branch_name, tenant, result,
			idempotency_key, max_runtime_seconds, max_retries)
		VALUES ('t_00000001', 'Tune the organ', 'All stops', 'Tuner', 'done', -2, 'ada', 1700000099,
			'worktree', '/srv/organ', 'fix/reeds', 'chapel', 'in tune',
			'organ-1', 90, 4);
		INSERT INTO task_runs (task_id, outcome, summary, metadata)
		VALUES ('t_00000001', 'completed', 'Tuned', '{"pipes": 12}')`))
	card := got.cards["t_00000001"]
	want(t, "settings", card.Settings, task.Settings{
		Title: "Tune the organ", Body: "All stops", Assignee: "tuner", Priority: -2, Tenant: "chapel",
		Branch:     "fix/reeds",
		Workspace:  task.Workspace{Kind: task.Worktree, Path: "/srv/organ"},
		MaxRetries: 4, MaxRuntime: 90 * time.Second,
	})
	want(t, "handoff", card.Handoff, task.Handoff{
		Summary: "Tuned", Result: "in tune", Metadata: []byte(`{"pipes":12}`),
	})
	want(t, "origin",
		[]any{card.CreatedBy, card.IdempotencyKey, card.CompletedAt.Unix()},
		[]any{"ada", "organ-1", int64(1700000099)})
	want(t, "report", got.Report, Report{})
}

func TestStatusesAndBlocks(t *testing.T) {
	got := readAll(t, hermestest.New(t, `
		INSERT INTO tasks (id, status, block_kind, block_recurrences, consecutive_failures, last_failure_error,
			completed_at) VALUES
			('asks', 'blocked', 'needs_input', 1, 0, NULL, NULL), ('pruned', 'blocked', NULL, 0, 1, 'old', NULL),
			('spent', 'blocked', NULL, 0, 2, 'exit 3', NULL), ('mute', 'blocked', NULL, 0, 0, NULL, NULL),
			('loops', 'triage', NULL, 2, 0, NULL, NULL), ('idea', 'triage', NULL, 0, 0, NULL, NULL),
			('parked', 'scheduled', NULL, 0, 0, NULL, NULL), ('odd', 'snoozed', NULL, 0, 0, NULL, NULL),
			('runs', 'RUNNING', NULL, 0, 0, NULL, NULL), ('again', 'todo', NULL, 1, 0, NULL, 1700000099),
			('undated', 'done', NULL, 3, 0, NULL, NULL);
		INSERT INTO task_runs (task_id, outcome, summary, error) VALUES
			('pruned', 'blocked', 'no key', NULL), ('spent', 'crashed', NULL, 'exit 3');
		INSERT INTO task_events (task_id, kind, payload) VALUES
			('asks', 'gave_up', NULL), ('asks', 'blocked', '{"reason": "Which key?"}'), ('spent', 'gave_up', '{broken'),
			('loops', 'block_loop_detected', '{"reason": "still no key"}'),
			('parked', 'scheduled', '{"reason": "after Lent"}'),
			('again', 'blocked', '{"reason": "no key"}')`))
	type state struct {
		status task.Status
		reason string
		kind   task.BlockKind
		blocks int
	}
	for id, expected := range map[task.ID]state{
		"asks":    {task.Blocked, "Which key?", task.NeedsInput, 1},
		"pruned":  {task.Blocked, "no key", "", 1},
		"spent":   {task.Blocked, "exit 3", task.GaveUp, 1},
		"mute":    {task.Blocked, "imported as blocked, with no reason on record", "", 1},
		"loops":   {task.Triage, "still no key", "", 2},
		"idea":    {task.Triage, "", "", 0},
		"parked":  {task.Blocked, "scheduled in Hermes, with no time to wake: after Lent", "", 1},
		"odd":     {task.Blocked, `its status in Hermes was "snoozed"`, "", 1},
		"runs":    {task.Ready, "", "", 0},
		"again":   {task.Ready, "", "", 1},
		"undated": {task.Done, "", "", 0},
	} {
		c := got.cards[id]
		want(t, string(id), state{c.Status, c.Block.Reason, c.Block.Kind, len(c.BlockHistory)}, expected)
		want(t, string(id)+" has a cause", c.Block.Cause != "", expected.reason != "")
		want(t, string(id)+" is finished", c.Finished(), c.Status == task.Done)
	}
	spent := got.cards["spent"]
	want(t, "the run that gave up", []any{spent.Runs[0].GaveUp, spent.Runs[0].Cause}, []any{true, spent.Block.Cause})
}

func TestEveryRunIsClosedAndEventsKeepTheirRuns(t *testing.T) {
	got := readAll(t, hermestest.New(t, `
		INSERT INTO tasks (id) VALUES ('a');
		INSERT INTO task_runs (id, task_id, status, outcome, ended_at, last_heartbeat_at, metadata) VALUES
			(10, 'a', 'crashed', 'crashed', 1700000025, NULL, '{"protocol_violation": true}'),
			(20, 'a', 'crashed', 'crashed', 5, NULL, '[1'),
			(30, 'a', NULL, 'gave_up', NULL, NULL, NULL), (40, 'a', NULL, 'Handed Over', NULL, NULL, NULL),
			(50, 'a', 'done', NULL, 1700000025, NULL, NULL), (60, 'a', 'running', NULL, NULL, 1700000027, NULL);
		INSERT INTO task_events (task_id, run_id, kind, payload) VALUES
			('a', 20, 'fork says hi', '"hi"'), ('a', 99, 'claimed', NULL)`))
	var outcomes []task.Outcome
	var seconds []float64
	runs := got.cards["a"].Runs
	for _, run := range runs {
		outcomes = append(outcomes, run.Outcome)
		seconds = append(seconds, run.EndedAt.Sub(run.StartedAt).Seconds())
	}
	want(t, "outcomes", outcomes, []task.Outcome{
		task.ProtocolViolation, task.Crashed, task.RunGaveUp, "handed-over", task.Completed, task.Interrupted,
	})
	want(t, "durations", seconds, []float64{5, 0, 0, 0, 5, 7})
	want(t, "broken metadata", string(runs[1].Metadata), `{"text":"[1"}`)
	first, second := got.events[0], got.events[1]
	want(t, "an odd event",
		[]any{first.Kind, first.RunID, string(first.Payload)},
		[]any{"fork_says_hi", int64(runs[1].ID), `{"text":"\"hi\""}`})
	want(t, "an event of no run",
		[]any{second.RunID, string(second.Payload), second.Describe()},
		[]any{int64(0), `{}`, "claimed"})
}

func TestARunThatGaveUpSharesTheCauseOfThoseThatCouldNotStart(t *testing.T) {
	runs := readAll(t, hermestest.New(t, `INSERT INTO tasks (id) VALUES ('a');
		INSERT INTO task_runs (task_id, outcome, error) VALUES
			('a', 'spawn_failed', 'no shell'), ('a', 'gave_up', 'no shell')`)).cards["a"].Runs
	want(t, "the last run", []any{runs[1].GaveUp, runs[1].Cause}, []any{true, runs[0].Cause})
}

func TestAnOldFileIsReadByItsOldColumnNames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.db")
	hermestest.Exec(t, path, `
		CREATE TABLE tasks (last_spawn_error TEXT, Status TEXT, title TEXT, id TEXT,
			spawn_failures INTEGER, created_at);
		CREATE TABLE task_links (parent_id, child_id);
		INSERT INTO tasks VALUES ('no shell', 'blocked', 'Old', 't_1a2b', 5, 1700000000.25)`)
	card := readAll(t, path).cards["t_1a2b"]
	want(t, "card",
		[]any{card.Status, card.Failures, card.Block.Reason, card.CreatedAt.Unix()},
		[]any{task.Blocked, 5, "no shell", int64(1700000000)})
}

func TestWhatDoesNotFitIsKeptAndReported(t *testing.T) {
	got := readAll(t, hermestest.New(t, `
		INSERT INTO tasks (id, title, body, assignee, priority, workspace_kind, branch_name, tenant, skills)
		VALUES ('a', printf('%.600c', 'é'), printf('%.300000c', 'é'), 'Night Shift!', 'high', 'dir', 'a..b',
			CAST(x'61ff' AS TEXT), '["tuning"]');
		INSERT INTO tasks (id, title, status, created_at, workspace_kind) VALUES ('bare', NULL, NULL, NULL, NULL)`))
	card := got.cards["a"]
	for _, c := range got.cards {
		check(t, task.Draft{Settings: c.Settings}.Check())
	}
	want(t, "names", []string{card.Assignee, card.Tenant}, []string{"night-shift", "a\uFFFD"})
	want(t, "whole texts",
		[]string{card.Files[0].Filename, card.Files[1].Filename},
		[]string{"whole-title.txt", "whole-body.txt"})
	want(t, "the whole body", card.Files[1].text == strings.Repeat("é", 300000), true)
	kept := got.events[1] // The first event is that of the undated card, which counts as the oldest.
	for _, value := range []string{
		`"assignee":"Night Shift!"`, `"priority":"high"`, `"workspace_kind":"dir"`,
		`"branch_name":"a..b"`, `"skills":"[\"tuning\"]"`,
	} {
		want(t, "kept "+value, kept.Kind == "kept" && strings.Contains(string(kept.Payload), value), true)
	}
	wantRemark(t, got.Changed, "were cut", 2)
	wantRemark(t, got.Changed, "not UTF-8", 1)
	wantRemark(t, got.Changed, "respelled", 1)
	wantRemark(t, got.Changed, "unknown status", 1)
}

func TestWhatCannotBeImportedIsReported(t *testing.T) {
	path := hermestest.New(t, `
		CREATE TABLE "fork's notes" (note); INSERT INTO "fork's notes" VALUES (1), (2);
		ALTER TABLE task_comments ADD mood TEXT;
		INSERT INTO tasks (id) VALUES ('a'), ('a'), ('../up'), (NULL);
		INSERT INTO task_comments (task_id, mood) VALUES ('a', 'glad'), ('gone', NULL);
		INSERT INTO task_links VALUES ('gone', 'lost');
		INSERT INTO kanban_notify_subs VALUES ('a', 'chat');
		INSERT INTO task_attachments (task_id, filename, stored_path) VALUES
			('a', 'x', 'missing'), ('a', 'x', '.'), ('a', 'x', 'large')`)
	large := filepath.Join(filepath.Dir(path), "large")
	check(t, os.WriteFile(large, nil, 0o600))
	check(t, os.Truncate(large, int64(limit.Attachment)+1))
	got := readAll(t, path)
	want(t, "cards and files", []int{len(got.cards), len(got.cards["a"].Files)}, []int{1, 0})
	for words, count := range map[string]int{
		"fork's notes": 2, "task_comments.mood": 1, "unusable or repeated": 3, "comments that belong to no card": 1,
		"links that belong to no card": 1, "chat subscriptions": 1,
		"is missing": 1, "cannot be read": 1, "larger than 25 MiB": 1,
	} {
		wantRemark(t, got.LeftOut, words, count)
	}
}
