package main

import (
	"cmp"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"andon/internal/config"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
)

const boardConfig = `profiles:
  ops: {command: ["true"], completion: exit}
  broken: {command: ["false"], completion: exit}`

// newBoard creates a data folder with n cards, and ten events for each. Three cards have failed, a tenth are waiting
// for a halted profile, and the rest were completed over the last 20 days.
// For speed, only a few cards are created through the store, and the rest are copies that SQL inserts.
func (b *bench) newBoard(n int) config.Home {
	home := b.newHome(boardConfig)
	done, waiting := createOriginals(home)

	db := openForCopying(home)
	copyCards(db, n, done, waiting)
	check(db.Close())

	suppressDailyBackup(home)
	return home
}

// openForCopying opens a board's database for writes that are fast and not durable.
func openForCopying(home config.Home) *sql.DB {
	const fastWrites = "?_journal_mode=OFF&_synchronous=OFF&_cache_size=-2000000"
	db := must(sql.Open("sqlite3", "file:"+home.Database()+fastWrites))
	db.SetMaxOpenConns(1)
	return db
}

// createOriginals creates five cards and a paused subscription. It returns the runs of the two cards that are to be
// copied: one is done, and one is waiting because its run halted its profile.
func createOriginals(home config.Home) (done, waiting task.Run) {
	policy := must(home.Load()).Policy
	s := must(store.Open(ctx, home.Database(), policy))
	runCard := func(assignee string, exitCode int, errorLine string) task.Run {
		settings := task.Settings{Title: cardTitle, Body: "./reindex --all", Assignee: assignee, MaxRetries: 1}
		must(s.Tasks.Create(ctx, "bench", task.Draft{Settings: settings}))
		run := claimOne(s)
		exit := task.Exit{Ending: task.Exited, Code: &exitCode, ErrorLine: errorLine}
		return must(s.Runs.Apply(ctx, run, task.Close(exit)))
	}
	done = runCard("ops", 0, "")
	waiting = runCard("broken", 78, "the token has expired")
	for range 3 {
		runCard("ops", 1, "connect db:5432: connection refused")
	}

	// The subscription is paused, so its URL is never called.
	settings := stream.DefaultSettings()
	settings.Streams = []string{stream.Board}
	settings.Kinds = []string{"gave_up"}
	settings.URL = "http://127.0.0.1:1/"
	must(s.Subscriptions.Create(ctx, "bench", "audit", settings, stream.StartBeginning))
	must(s.Subscriptions.Apply(ctx, "audit", "bench", stream.Pause))
	check(s.Close())
	return done, waiting
}

// copyCards copies the two cards, with their runs and events, until the board has n cards.
func copyCards(db *sql.DB, n int, done, waiting task.Run) {
	// The table copies has a row for each new card: its number i, its id, whether it waits, and its time.
	// The numbers start at 11, above those of the five original cards and their runs.
	const period = 20 * 24 * time.Hour
	start := time.Now().Add(-period - time.Hour)
	must(db.Exec(`
		CREATE TEMP TABLE copies AS
		WITH RECURSIVE numbers (i) AS (VALUES (11) UNION ALL SELECT i + 1 FROM numbers WHERE i < :cards + 5)
		SELECT i, printf('t_%08x', i) AS card, i % 10 = 1 AS waits, :start + i * :period / :cards AS at
		FROM numbers
		WHERE card NOT IN (SELECT id FROM tasks)`,
		sql.Named("cards", n), sql.Named("start", start.UnixMilli()), sql.Named("period", period.Milliseconds())))

	cards := fmt.Sprintf(`copies CROSS JOIN tasks ON id = iif(waits, '%s', '%s')`, waiting.TaskID, done.TaskID)
	copyRows(db, "tasks", cards, map[string]string{
		"seq":        "i",
		"id":         "card",
		"created_at": "at",
		"since":      "at",
		"tenant":     "iif(i % 3 = 0, 'north', 'south')",
	})

	runs := fmt.Sprintf(`copies CROSS JOIN runs ON id = %d AND NOT waits`, done.ID)
	copyRows(db, "runs", runs, map[string]string{
		"id":         "i",
		"task_id":    "card",
		"started_at": "at",
		"ended_at":   "at + 1000",
	})

	// The completed card has fewer than ten events, so they are repeated.
	events := fmt.Sprintf(`copies CROSS JOIN (
		SELECT events.* FROM events, (VALUES (1), (2), (3), (4)) WHERE task_id = '%s' LIMIT 10
	) AS events`, done.TaskID)
	copyRows(db, "events", events, map[string]string{
		"id":         "NULL",
		"task_id":    "card",
		"run_id":     "0",
		"created_at": "at",
	})

	// The store would have maintained the search indexes, and the counts of runs for each minute and each hour.
	must(db.Exec(`
		INSERT INTO task_search (docid, words)
		SELECT seq, concat_ws(' ', id, title, last_error, body) FROM tasks WHERE seq > 10`))
	indexCopies(db)
	must(db.Exec(`DELETE FROM run_counts`))
	must(db.Exec(`
		INSERT INTO run_counts
		SELECT column1, started_at / column1 * column1, profile, outcome, count(*), min(id)
		FROM runs, (VALUES (60000), (3600000))
		GROUP BY 1, 2, 3, 4`))
}

// copyRows inserts a row into a table for each row of a join that includes that table.
// Each column is copied as it is, unless overrides has an SQL expression for it.
func copyRows(db *sql.DB, table, join string, overrides map[string]string) {
	var columns string
	check(db.QueryRow(`SELECT group_concat(name) FROM pragma_table_info(?)`, table).Scan(&columns))
	var values []string
	for column := range strings.SplitSeq(columns, ",") {
		values = append(values, cmp.Or(overrides[column], table+"."+column))
	}
	must(db.Exec(fmt.Sprintf(`INSERT INTO %s (%s) SELECT %s FROM %s`,
		table, columns, strings.Join(values, ", "), join)))
}

// suppressDailyBackup keeps the server from backing up the board during the measurements. It writes an empty file
// that looks like today's backup. The server reads a backup's time from its name, in the format of package folder.
func suppressDailyBackup(home config.Home) {
	name := "daily-" + time.Now().UTC().Format("20060102-150405.000") + ".db"
	check(os.Mkdir(home.Backups(), 0o700))
	check(os.WriteFile(filepath.Join(home.Backups(), name), nil, 0o600))
}

// checkNoBackupRan panics if the server wrote a backup in spite of [suppressDailyBackup].
func checkNoBackupRan(home config.Home) {
	if files := must(os.ReadDir(home.Backups())); len(files) != 1 {
		log.Panicf("a backup ran during the measurements: the backups folder has %v", files)
	}
}

// indexCopies indexes the events and the runs for search, which a server would otherwise do while it is measured.
func indexCopies(db *sql.DB) {
	must(db.Exec(`
		INSERT INTO event_search (docid, words)
		SELECT events.id, concat_ws(' ', events.id, stream, kind, actor, task_id, title, payload)
		FROM events LEFT JOIN tasks ON tasks.id = task_id ORDER BY events.id;
		INSERT INTO run_search (docid, words)
		SELECT runs.id, concat_ws(' ', task_id, title, profile, error, runs.summary)
		FROM runs JOIN tasks ON tasks.id = task_id ORDER BY runs.id;
		UPDATE search_cursors SET cursor = (SELECT max(id) FROM events) WHERE name = 'event_search';
		UPDATE search_cursors SET cursor = (SELECT max(id) FROM runs) WHERE name = 'run_search'`))
}
