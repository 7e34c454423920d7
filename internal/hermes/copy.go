package hermes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"andon/internal/fault"
)

// knownColumns lists the columns that are read from each table. The copy has them all, even if the source lacks some.
var knownColumns = map[string][]string{
	"tasks": strings.Fields(`id title body assignee status priority created_by created_at started_at completed_at
		workspace_kind workspace_path branch_name tenant result idempotency_key consecutive_failures
		last_failure_error max_runtime_seconds max_retries block_kind block_recurrences`),
	"task_runs": strings.Fields(`id task_id profile status outcome started_at ended_at last_heartbeat_at
		summary metadata error worker_pid max_runtime_seconds`),
	"task_links":       strings.Fields(`parent_id child_id`),
	"task_comments":    strings.Fields(`id task_id author body created_at`),
	"task_events":      strings.Fields(`id task_id run_id kind payload created_at`),
	"task_attachments": strings.Fields(`id task_id filename stored_path uploaded_by created_at`),
}

// oldColumnNames maps a column to the name that it has in old files.
var oldColumnNames = map[string]string{
	"consecutive_failures": "spawn_failures",
	"last_failure_error":   "last_spawn_error",
}

// ignoredColumns lists the columns that only a running Hermes needs, or whose values are known from elsewhere.
var ignoredColumns = strings.Fields(`claim_lock claim_expires worker_pid last_heartbeat_at
	current_run_id content_type size`)

func isUnknownColumn(table, column string) bool {
	return !slices.Contains(knownColumns[table], column) && !slices.Contains(ignoredColumns, column)
}

// schema maps each table of a file to its columns.
type schema map[string][]string

func (b *Board) copyFrom(ctx context.Context, s source) error {
	tables, err := b.copyTables(ctx, s)
	if s.changedWhileUnlocked() {
		return fault.New(fault.Conflict,
			"%s changed while it was read, so nothing was imported: run this again", s.path)
	}
	if err != nil {
		return copyError(ctx, s, err)
	}
	if err := b.prepare(ctx, tables); err != nil {
		return copyError(ctx, s, err)
	}
	return nil
}

// copyError blames the source for an error from SQLite. It leaves a cancellation or a refusal as it is.
func copyError(ctx context.Context, s source, err error) error {
	if ctx.Err() == nil && fault.CodeOf(err) == fault.Internal {
		return s.readError(err)
	}
	return err
}

// copyTables copies the known tables in one transaction. The source is open only during this call.
func (b *Board) copyTables(ctx context.Context, s source) (schema, error) {
	if err := b.exec(ctx, `ATTACH ? AS source; BEGIN`, s.uri()); err != nil {
		return nil, err
	}
	tables := schema{}
	err := b.eachRow(ctx, `SELECT lower(t.name) AS tbl, lower(c.name) AS col
		FROM source.sqlite_schema AS t, pragma_table_info(t.name, 'source') AS c
		WHERE t.type = 'table' AND t.rootpage != 0 AND t.name NOT GLOB 'sqlite_*'`, nil, func(r row) error {
		tables[r.raw("tbl")] = append(tables[r.raw("tbl")], r.raw("col"))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if why := tables.whyNotABoard(); why != "" {
		return nil, notABoard(s.path, why)
	}
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		switch {
		case knownColumns[table] != nil:
			err = b.exec(ctx, `CREATE TABLE main.`+table+` AS SELECT * FROM source.`+table)
		case table == "kanban_notify_subs":
			err = b.reportRowsLeftOut(ctx, "chat subscriptions, for which there is `andon notify`", `source.`+table)
		default:
			what := "rows of the unknown table " + strconv.Quote(table)
			err = b.reportRowsLeftOut(ctx, what, `source.`+quoteIdentifier(table))
		}
		if err != nil {
			return nil, err
		}
	}
	if err := b.exec(ctx, `COMMIT; DETACH source`); err != nil {
		return nil, err
	}
	return tables, nil
}

// whyNotABoard returns "" if the schema is that of a Hermes board.
func (s schema) whyNotABoard() string {
	switch {
	case s["tasks"] == nil:
		return "it has no table named tasks"
	case s["task_counts"] != nil && s["incidents"] != nil:
		return "it is an Andon database"
	}
	for _, column := range []string{"id", "title", "status"} {
		if !slices.Contains(s["tasks"], column) {
			return "its table tasks has no column " + column
		}
	}
	if s["task_links"] == nil && s["task_comments"] == nil && s["task_events"] == nil && s["task_runs"] == nil {
		return "it has none of the tables task_links, task_comments, task_events and task_runs"
	}
	return ""
}

// prepare adds the tables, columns and indexes that the readers expect, and reports the data that they will not read.
func (b *Board) prepare(ctx context.Context, tables schema) error {
	statements := []string{`CREATE TABLE chosen (id TEXT PRIMARY KEY, place INTEGER) WITHOUT ROWID`}
	for table := range knownColumns {
		statements = append(statements, addMissingColumnsSQL(table, tables[table])...)
	}
	statements = append(statements,
		`CREATE INDEX tasks_by_id ON tasks (id)`,
		`CREATE INDEX runs_by_task ON task_runs (task_id)`,
		`CREATE INDEX comments_by_task ON task_comments (task_id)`,
		`CREATE INDEX attachments_by_task ON task_attachments (task_id)`,
		`CREATE INDEX stops_by_task ON task_events (task_id) WHERE `+isStopEvent,
	)
	if err := b.exec(ctx, strings.Join(statements, "; ")); err != nil {
		return err
	}
	for _, table := range []string{"task_links", "task_comments", "task_runs", "task_events", "task_attachments"} {
		if err := b.reportUnusedData(ctx, table, tables[table]); err != nil {
			return err
		}
	}
	return nil
}

// addMissingColumnsSQL returns the statements that add what an older table lacks.
func addMissingColumnsSQL(table string, existing []string) []string {
	if existing == nil {
		return []string{fmt.Sprintf(`CREATE TABLE %s (%s TEXT)`, table, strings.Join(knownColumns[table], " TEXT, "))}
	}
	var statements []string
	for _, column := range knownColumns[table] {
		if slices.Contains(existing, column) {
			continue
		}
		oldName, renamed := oldColumnNames[column]
		if renamed && slices.Contains(existing, oldName) {
			statements = append(statements, fmt.Sprintf(`ALTER TABLE %s RENAME %s TO %s`, table, oldName, column))
		} else {
			statements = append(statements, fmt.Sprintf(`ALTER TABLE %s ADD %s TEXT`, table, column))
		}
	}
	return statements
}

// reportUnusedData reports a table's unknown columns, and its rows that belong to no card.
func (b *Board) reportUnusedData(ctx context.Context, table string, columns []string) error {
	for _, column := range columns {
		if !isUnknownColumn(table, column) {
			continue
		}
		what := "values of the column " + strconv.Quote(table+"."+column)
		from := table + ` WHERE ` + quoteIdentifier(column) + ` NOT IN ('', 0)`
		if err := b.reportRowsLeftOut(ctx, what, from); err != nil {
			return err
		}
	}
	owners := table + `.task_id`
	if table == "task_links" {
		owners = `task_links.parent_id, task_links.child_id`
	}
	return b.reportRowsLeftOut(ctx, strings.TrimPrefix(table, "task_")+" that belong to no card",
		table+` WHERE NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id IN (`+owners+`))`)
}

// reportRowsLeftOut counts the rows of a FROM clause, and reports them as not imported.
func (b *Board) reportRowsLeftOut(ctx context.Context, what, from string) error {
	var n int
	if err := b.conn.QueryRowContext(ctx, `SELECT count(*) FROM `+from).Scan(&n); err != nil {
		return err
	}
	if n > 0 {
		b.Report.LeftOut = append(b.Report.LeftOut, Remark{What: what, Count: n})
	}
	return nil
}

func quoteIdentifier(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
