package store

import (
	"context"
	"database/sql"
	"time"

	"andon/internal/task"
)

// view reads one consistent state of the database, at one moment and under one policy.
type view struct {
	ctx context.Context
	db  interface {
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		QueryRowContext(context.Context, string, ...any) *sql.Row
	}
	now    time.Time
	policy *task.Policy
	guards map[string]task.Guard // read on first use; nil once they may have changed
}

// tx is a view that can also write. Only the writer has one.
type tx struct {
	view
	pending
	conn     *sql.Conn
	triggers *triggers // read on the batch's first append; nil once they may have changed
}

// pending is what a batch owes once its operations have run.
type pending struct {
	wrote   bool
	changes Commit
	reindex []int64 // cards whose words have changed
}

// read runs a function on a snapshot, from the pool of readers.
func read[T any](ctx context.Context, s *Store, fn func(*view) (T, error)) (result T, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	// Reads are short, and watching a context would cost a goroutine for each statement.
	ctx = context.WithoutCancel(ctx)
	snapshot, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return result, err
	}
	defer func() { _ = snapshot.Rollback() }()
	return fn(&view{ctx: ctx, db: snapshot, now: now(), policy: s.Policy()})
}

// write runs a function in the writer's next transaction, and returns once that is on disk.
// If the function fails, nothing that it wrote stays.
func write[T any](ctx context.Context, s *Store, fn func(*tx) (T, error)) (T, error) {
	var result T
	err := s.writer.submit(ctx, func(t *tx) (err error) {
		result, err = runOnce(t, requestOf(ctx), fn)
		return err
	})
	if err != nil {
		var none T
		return none, err
	}
	return result, nil
}

// update is write for a function with no result.
func update(ctx context.Context, s *Store, fn func(*tx) error) error {
	_, err := write(ctx, s, func(t *tx) (struct{}, error) { return struct{}{}, fn(t) })
	return err
}

func (t *tx) control(statement string) error {
	_, err := t.conn.ExecContext(t.ctx, statement)
	return err
}

func (t *tx) exec(query string, args ...any) error {
	_, err := t.insert(query, args...)
	return err
}

// insert runs a statement, and returns the key of the row that it added.
func (t *tx) insert(query string, args ...any) (int64, error) {
	t.wrote = true
	result, err := t.conn.ExecContext(t.ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// one reads a single row into the fields that bind names. With no row, its error is [sql.ErrNoRows].
func one[T any](v *view, bind func(*T) []any, query string, args ...any) (T, error) {
	var row T
	err := v.db.QueryRowContext(v.ctx, query, args...).Scan(bind(&row)...)
	return row, err
}

// all reads every row of a query.
func all[T any](v *view, bind func(*T) []any, query string, args ...any) ([]T, error) {
	return while(v, bind, func(T) bool { return true }, query, args...)
}

// while reads rows until one is not wanted.
func while[T any](v *view, bind func(*T) []any, wanted func(T) bool, query string, args ...any) ([]T, error) {
	rows, err := v.db.QueryContext(v.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		var row T
		if err := rows.Scan(bind(&row)...); err != nil {
			return nil, err
		}
		if !wanted(row) {
			break
		}
		list = append(list, row)
	}
	return list, rows.Err()
}

// mapRows reads more about each of some rows, and stops at the first error.
func mapRows[Row, T any](rows []Row, readMore func(Row) (T, error)) (list []T, err error) {
	list = make([]T, len(rows))
	for i, row := range rows {
		if list[i], err = readMore(row); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// lastID returns the highest id that an AUTOINCREMENT table has ever given out, or 0.
func lastID[ID ~int64](v *view, table string) (ID, error) {
	return one(v, value[ID], `SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = ?`, table)
}

// value binds a row of one column.
func value[T any](into *T) []any {
	return []any{into}
}
