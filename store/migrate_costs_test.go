package store

import (
	"database/sql"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"andon/internal/task"
)

const oldCardID task.ID = "t_00000001"

// boardBeforeCosts opens a board that was written before cards had a cost. It has one card, with these runs.
func boardBeforeCosts(t *testing.T, runs []map[string]any, fill func(*sql.DB)) board {
	t.Helper()
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 10))(t)
	insertOldRow(t, db, "tasks", map[string]any{
		"seq": 1, "id": oldCardID, "title": "Old", "status": task.Done, "attempts": len(runs), "block_history": "[]",
		"stage": task.StageWork, "changes": "null", "conflicts": "null",
	})
	for i, values := range runs {
		run := map[string]any{
			"task_id": oldCardID, "attempt": i + 1, "profile": "coder", "agent": task.Claude, "stage": task.StageWork,
			"outcome": task.Crashed, "worker_pid": 42, "usage": "{}", "changes": "null", "check_result": "null",
		}
		maps.Copy(run, values)
		insertOldRow(t, db, "runs", run)
	}
	fill(db)
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	s := must(Open(t.Context(), path, testPolicy()))(t)
	t.Cleanup(func() { s.Close() })
	return board{s, t}
}

func TestTheMigrationsCountWhatEarlierRunsCost(t *testing.T) {
	b := boardBeforeCosts(t, []map[string]any{
		{"usage": `{"cost_usd":0.1,"input_tokens":100,"output_tokens":7}`},
		{"usage": `{"cost_usd":0.20000000000000004}`},
		{"usage": `{"cost_usd":1e-7}`},
		{"usage": `{"cost_usd":-3}`},
		{"usage": `{"input_tokens":50,"output_tokens":3}`, "agent": task.Codex},
		{"worker_pid": 0, "outcome": task.SpawnFailed},
		{"agent": "", "profile": "shell"},
		{"outcome": ""},
	}, func(*sql.DB) {})

	want := Spending{Cost: 30*task.Cent + 100, Runs: 6, UnpricedRuns: 1, InputTokens: 150, OutputTokens: 10}
	if got := b.costs(Scope{}).Spending; got != want {
		t.Errorf("the total is %+v, want %+v", got, want)
	}
	if card := b.get(oldCardID); card.Spent != want.Cost || card.UnpricedRuns != want.UnpricedRuns {
		t.Errorf("the card has spent %d, and has %d runs of unknown cost", card.Spent, card.UnpricedRuns)
	}
}

func TestTheMigrationFindsWhoWroteAndWhoReceivedEachComment(t *testing.T) {
	comments := []struct {
		author string
		at     int
		want   string
	}{
		{"ada", 5, "written by 0, received by 1"},
		{"coder", 15, "written by 1, received by 4"},
		{"ada", 16, "written by 0, received by 4"},
		{"coder", 25, "written by 0, received by 4"},
		{"coder", 75, "written by 4, received by 0"},
		{"ada", 76, "written by 0, received by 0"},
	}
	b := boardBeforeCosts(t, []map[string]any{
		{"started_at": 10, "ended_at": 20},
		{"started_at": 30, "ended_at": 40, "worker_pid": 0},
		{"started_at": 50, "ended_at": 60, "stage": task.StageLand},
		{"started_at": 70, "outcome": ""},
	}, func(db *sql.DB) {
		for _, c := range comments {
			row := map[string]any{"task": 1, "author": c.author, "created_at": c.at, "line": "{}"}
			insertOldRow(t, db, "comments", row)
		}
	})

	var got, want []string
	for i, c := range must(b.Tasks.Comments(t.Context(), oldCardID, 0, 100))(t) {
		got = append(got, fmt.Sprintf("written by %d, received by %d", c.WrittenBy, c.ReceivedBy))
		want = append(want, comments[i].want)
	}
	if len(got) != len(comments) || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if open := must(b.Runs.Open(t.Context()))(t); open[0].LastComment != 4 {
		t.Errorf("the open run has had the comments up to %d, want 4", open[0].LastComment)
	}
}
