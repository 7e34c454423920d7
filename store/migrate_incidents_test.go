package store

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/internal/health"
	"andon/internal/task"
)

// oldCard is a card on a board from the time when any two blocks with one reason shared a cause.
type oldCard struct {
	title  string
	status task.Status
	kind   task.BlockKind
	cause  task.Cause
	since  int
	// byWorker is true if the card's one run stopped it, and false if a person did.
	byWorker bool
}

// insertOldRow gives each required column that is not among the values the zero of its type.
func insertOldRow(t *testing.T, db *sql.DB, table string, values map[string]any) {
	t.Helper()
	rows := must(db.Query(`SELECT name, quote(iif(type = 'TEXT', '', 0)) FROM pragma_table_info(?) WHERE "notnull"`,
		table))(t)
	defer rows.Close()
	var names, expressions []string
	for rows.Next() {
		var name, zero string
		if err := rows.Scan(&name, &zero); err != nil {
			t.Fatal(err)
		}
		if _, given := values[name]; !given {
			names, expressions = append(names, name), append(expressions, zero)
		}
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	var args []any
	for name, value := range values {
		names, expressions, args = append(names, name), append(expressions, "?"), append(args, value)
	}
	must(db.Exec(fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`,
		table, strings.Join(names, ", "), strings.Join(expressions, ", ")), args...))(t)
}

func (c oldCard) insert(t *testing.T, db *sql.DB, seq int) {
	t.Helper()
	id := fmt.Sprintf("t_%08x", seq)
	insertOldRow(t, db, "tasks", map[string]any{
		"seq": seq, "id": id, "title": c.title, "status": c.status, "since": c.since, "attempts": 1,
		"block_kind": c.kind, "cause": c.cause, "block_history": "[]",
	})
	// A person's block comes after a run that had the same cause, which only the event tells apart.
	insertOldRow(t, db, "runs", map[string]any{
		"id": seq, "task_id": id, "attempt": 1, "outcome": task.RunBlocked, "cause": c.cause,
		"usage": "null", "changes": "null", "check_result": "null",
	})
	event := map[string]any{"stream": "board", "kind": "blocked", "task_id": id, "payload": "{}"}
	if c.byWorker {
		event["run_id"] = seq
	}
	insertOldRow(t, db, "events", event)
}

func TestTheMigrationSplitsIncidentsOfDecisionsAndKeepsTheOthers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 3))(t)
	const asks, stopped, broken, looped = "aaaaaaaaaaaa", "bbbbbbbbbbbb", "cccccccccccc", "dddddddddddd"
	for i, card := range []oldCard{
		{"answered", task.Blocked, task.NeedsInput, asks, 10, true},
		{"unanswered", task.Blocked, task.NeedsInput, asks, 11, true},
		{"by hand 1", task.Blocked, "", stopped, 12, false},
		{"by hand 2", task.Blocked, "", stopped, 13, false},
		{"by worker 1", task.Blocked, "", stopped, 14, true},
		{"by worker 2", task.Blocked, "", stopped, 15, true},
		{"before the trial", task.Blocked, task.GaveUp, broken, 16, true},
		{"after the trial", task.Blocked, task.GaveUp, broken, 30, true},
		{"on trial", task.Ready, "", "", 20, true},
		{"loop 1", task.Triage, "", looped, 17, true},
		{"loop 2", task.Triage, "", looped, 18, true},
		{"answered for another", task.Blocked, task.NeedsInput, asks, 19, true},
	} {
		card.insert(t, db, i+1)
	}
	insertOldRow(t, db, "comments", map[string]any{"task": 1, "created_at": 40, "body": "Yes"})
	insertOldRow(t, db, "comments", map[string]any{"task": 2, "created_at": 5, "body": "An earlier answer"})
	for _, seq := range []int{9, 12} {
		insertOldRow(t, db, "comments", map[string]any{"task": seq, "created_at": 20, "body": "The note of a retry"})
	}
	insertOldRow(t, db, "events", map[string]any{
		"stream": "board", "kind": "unblocked", "task_id": "t_00000009", "created_at": 20, "payload": "{}",
	})
	must(db.Exec(`UPDATE incidents SET trial_card = 't_00000009' WHERE cause = ?`, broken))(t)
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	s := must(Open(t.Context(), path, testPolicy()))(t)
	defer s.Close()
	var got []string
	for _, item := range must(s.Attention(t.Context(), AttentionLimits{Items: 100, Cards: 10}))(t) {
		got = append(got, describeMigratedItem(item))
	}
	slices.Sort(got)
	want := []string{
		"after the trial, before the trial (1 left out of the trial)",
		"answered",
		"answered for another (needs an answer)",
		"by hand 1",
		"by hand 2",
		"by worker 1, by worker 2",
		"loop 1, loop 2",
		"unanswered (needs an answer)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the items are %q", got)
	}
}

func describeMigratedItem(item health.Item) string {
	var titles []string
	for _, card := range item.Cards {
		titles = append(titles, card.Title)
	}
	slices.Sort(titles)
	description := strings.Join(titles, ", ")
	if item.Card.Block.NeedsAnswer() {
		description += " (needs an answer)"
	}
	if item.Trial.Latecomers > 0 {
		description += fmt.Sprintf(" (%d left out of the trial)", item.Trial.Latecomers)
	}
	return description
}
