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

// known lists the columns that are read of each table. The copy has them all, whatever the source lacks.
var known = map[string][]string{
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

// formerly gives the names that old files use.
var formerly = map[string]string{"consecutive_failures": "spawn_failures", "last_failure_error": "last_spawn_error"}

// bookkeeping lists the columns that only a running Hermes needs, or that repeat what is known otherwise.
var bookkeeping = strings.Fields(`claim_lock claim_expires worker_pid last_heartbeat_at current_run_id content_type size`)

func isUnknown(table, column string) bool {
	return !slices.Contains(known[table], column) && !slices.Contains(bookkeeping, column)
}

// schema is the columns of each table of a file.
type schema map[string][]string

func (b *Board) copyFrom(ctx context.Context, s source) error {
	tables, err := b.copyTables(ctx, s)
	if s.woke() {
		return fault.New(fault.Conflict, "%s changed while it was read, so nothing was imported: run this again", s.path)
	}
	if err == nil {
		err = b.prepare(ctx, tables)
	}
	if err != nil && ctx.Err() == nil && fault.CodeOf(err) == fault.Internal {
		return s.explain(err)
	}
	return err
}

// copyTables is the only time at which the source is open.
func (b *Board) copyTables(ctx context.Context, s source) (schema, error) {
	if err := b.exec(ctx, `ATTACH ? AS source; BEGIN`, s.uri()); err != nil {
		return nil, err
	}
	tables := schema{}
	err := b.each(ctx, `SELECT lower(t.name) AS tbl, lower(c.name) AS col
		FROM source.sqlite_schema AS t, pragma_table_info(t.name, 'source') AS c
		WHERE t.type = 'table' AND t.rootpage != 0 AND t.name NOT GLOB 'sqlite_*'`, nil, func(r row) error {
		tables[r.raw("tbl")] = append(tables[r.raw("tbl")], r.raw("col"))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if why := tables.whyNoBoard(); why != "" {
		return nil, notABoard(s.path, why)
	}
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		switch {
		case known[table] != nil:
			err = b.exec(ctx, `CREATE TABLE main.`+table+` AS SELECT * FROM source.`+table)
		case table == "kanban_notify_subs":
			err = b.leaveOut(ctx, "chat subscriptions, for which there is `andon notify`", `source.`+table)
		default:
			err = b.leaveOut(ctx, "rows of the unknown table "+strconv.Quote(table), `source.`+identifier(table))
		}
		if err != nil {
			return nil, err
		}
	}
	return tables, b.exec(ctx, `COMMIT; DETACH source`)
}

func (s schema) whyNoBoard() string {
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

// prepare gives the copy the shape that the readers expect, and reports what they will never reach.
func (b *Board) prepare(ctx context.Context, tables schema) error {
	statements := []string{`CREATE TABLE chosen (id TEXT PRIMARY KEY, place INTEGER) WITHOUT ROWID`}
	for table := range known {
		statements = append(statements, completing(table, tables[table])...)
	}
	statements = append(statements,
		`CREATE INDEX tasks_by_id ON tasks (id)`,
		`CREATE INDEX runs_by_task ON task_runs (task_id)`,
		`CREATE INDEX comments_by_task ON task_comments (task_id)`,
		`CREATE INDEX attachments_by_task ON task_attachments (task_id)`,
		`CREATE INDEX stops_by_task ON task_events (task_id) WHERE `+isStop,
	)
	if err := b.exec(ctx, strings.Join(statements, "; ")); err != nil {
		return err
	}
	for _, table := range []string{"task_links", "task_comments", "task_runs", "task_events", "task_attachments"} {
		if err := b.survey(ctx, table, tables[table]); err != nil {
			return err
		}
	}
	return nil
}

// completing returns the statements that add what an older table lacks.
func completing(table string, has []string) (statements []string) {
	if has == nil {
		return []string{fmt.Sprintf(`CREATE TABLE %s (%s TEXT)`, table, strings.Join(known[table], " TEXT, "))}
	}
	for _, column := range known[table] {
		switch old, renamed := formerly[column]; {
		case slices.Contains(has, column):
		case renamed && slices.Contains(has, old):
			statements = append(statements, fmt.Sprintf(`ALTER TABLE %s RENAME %s TO %s`, table, old, column))
		default:
			statements = append(statements, fmt.Sprintf(`ALTER TABLE %s ADD %s TEXT`, table, column))
		}
	}
	return statements
}

// survey reports a table's unknown columns, and its rows that belong to no card.
func (b *Board) survey(ctx context.Context, table string, columns []string) error {
	for _, column := range columns {
		if !isUnknown(table, column) {
			continue
		}
		what := "values of the column " + strconv.Quote(table+"."+column)
		if err := b.leaveOut(ctx, what, table+` WHERE `+identifier(column)+` NOT IN ('', 0)`); err != nil {
			return err
		}
	}
	owners := table + `.task_id`
	if table == "task_links" {
		owners = `task_links.parent_id, task_links.child_id`
	}
	return b.leaveOut(ctx, strings.TrimPrefix(table, "task_")+" that belong to no card",
		table+` WHERE NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id IN (`+owners+`))`)
}

// leaveOut reports how many rows there are of something that is not imported.
func (b *Board) leaveOut(ctx context.Context, what, rows string) error {
	var n int
	err := b.copy.QueryRowContext(ctx, `SELECT count(*) FROM `+rows).Scan(&n)
	if n > 0 {
		b.Report.LeftOut = append(b.Report.LeftOut, Remark{What: what, Count: n})
	}
	return err
}

func identifier(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
