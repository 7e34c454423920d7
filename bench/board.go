package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"andon/internal/config"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
)

// board makes a data folder with n cards and ten events for each. Three cards have failed, a tenth wait behind
// a halted profile, and the rest were done over the last 20 days. A few are made by the store, and SQL copies those.
func (b *bench) board(n int) config.Home {
	home := b.newHome(`profiles:
  ops: {command: ["true"], completion: exit}
  broken: {command: ["false"], completion: exit}`)
	policy := must(home.Load()).Policy
	s := must(store.Open(ctx, home.Database(), policy))
	run := func(assignee string, code int, output string) task.Run {
		must(s.Tasks.Create(ctx, "bench", task.Draft{Settings: task.Settings{Title: title, Body: "./reindex --all", Assignee: assignee, MaxRetries: 1}}))
		return must(s.Runs.Apply(ctx, must(s.Runs.Claim(ctx)).Runs[0].Run, task.Close(task.Exit{Ending: task.Exited, Code: &code, ErrorLine: output})))
	}
	done, waiting := run("ops", 0, ""), run("broken", 78, "the token has expired")
	for range 3 {
		run("ops", 1, "connect db:5432: connection refused")
	}
	settings := stream.DefaultSettings()
	settings.Streams, settings.Kinds, settings.URL = []string{stream.Board}, []string{"gave_up"}, "http://127.0.0.1:1/"
	must(s.Subscriptions.Create(ctx, "bench", "audit", settings, stream.Beginning))
	must(s.Subscriptions.Apply(ctx, "audit", "bench", stream.Pause))
	check(s.Close())

	db := must(sql.Open("sqlite3", "file:"+home.Database()+"?_journal_mode=OFF&_synchronous=OFF&_cache_size=-2000000"))
	db.SetMaxOpenConns(1)
	multiply(db, n, done, waiting)
	check(db.Close())

	// The day's backup is taken to be made, or it would run beside the measurements.
	check(os.Mkdir(home.Backups(), 0o700))
	check(os.WriteFile(filepath.Join(home.Backups(), "daily-none.db"), nil, 0o600))
	return home
}

func multiply(db *sql.DB, n int, done, waiting task.Run) {
	const span = 20 * 24 * time.Hour
	must(db.Exec(fmt.Sprintf(`CREATE TEMP TABLE copies AS
		WITH RECURSIVE numbers (i) AS (VALUES (11) UNION ALL SELECT i + 1 FROM numbers WHERE i < %d + 5)
		SELECT i, printf('t_%%08x', i) AS card, i %% 10 = 1 AS waits, %d + i * %d / %[1]d AS at FROM numbers
		WHERE card NOT IN (SELECT id FROM tasks)`, n, time.Now().Add(-span-time.Hour).UnixMilli(), span.Milliseconds())))

	copyRows(db, "tasks", fmt.Sprintf(`copies CROSS JOIN tasks ON id = iif(waits, '%s', '%s')`, waiting.TaskID, done.TaskID), map[string]string{
		"seq": "i", "id": "card", "created_at": "at", "since": "at", "tenant": "iif(i % 3 = 0, 'north', 'south')",
	})
	copyRows(db, "runs", fmt.Sprintf(`copies CROSS JOIN runs ON id = %d AND NOT waits`, done.ID), map[string]string{
		"id": "i", "task_id": "card", "started_at": "at", "ended_at": "at + 1000",
	})
	copyRows(db, "events", fmt.Sprintf(`copies CROSS JOIN (SELECT events.* FROM events, (VALUES (1), (2), (3), (4))
		WHERE task_id = '%s' LIMIT 10) AS events`, done.TaskID), map[string]string{
		"id": "NULL", "task_id": "card", "run_id": "0", "created_at": "at",
	})
	must(db.Exec(`INSERT INTO task_search (docid, words) SELECT seq, concat_ws(' ', id, title, last_error, body) FROM tasks WHERE seq > 10;
		DELETE FROM run_counts;
		INSERT INTO run_counts SELECT column1, started_at / column1 * column1, profile, outcome, count(*), min(id)
		FROM runs, (VALUES (60000), (3600000)) GROUP BY 1, 2, 3, 4`))
}

// copyRows adds a row to a table for each of a join, with some columns replaced.
func copyRows(db *sql.DB, table, join string, replaced map[string]string) {
	var names string
	check(db.QueryRow(`SELECT group_concat(name) FROM pragma_table_info(?)`, table).Scan(&names))
	values := strings.Split(names, ",")
	for i, name := range values {
		if values[i] = replaced[name]; values[i] == "" {
			values[i] = table + "." + name
		}
	}
	must(db.Exec(fmt.Sprintf(`INSERT INTO %s (%s) SELECT %s FROM %s`, table, names, strings.Join(values, ", "), join)))
}
