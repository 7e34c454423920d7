package store

import (
	"context"
	"database/sql"
	"time"

	"andon/internal/task"
)

// querier is a read transaction, or the writer's connection.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// view reads one consistent state of the database, at one moment and under one policy.
type view struct {
	ctx     context.Context
	db      querier
	now     time.Time
	policy  *task.Policy
	unsaved *unsavedProblems

	// guards caches the guards table. It is filled on first use, and reset to nil when the table may have changed.
	guards map[string]task.Guard
	// bases caches the bases table in the same way.
	bases map[task.BaseID]task.Base
}

// tx is a view that can also write. Only the writer has one.
type tx struct {
	view
	pending
	conn *sql.Conn

	// observers is filled when the batch first appends an event, and reset to nil when it may be out of date.
	observers *observers
	// touched holds the attention items that the current operation may have ended.
	touched touches
}

// pending is the work that is left for the end of a batch.
type pending struct {
	wrote   bool    // wrote is true once a statement may have changed data.
	changes Commit  // changes is what listeners are told after the commit.
	reindex []int64 // reindex holds the Seq of each card whose searchable text has changed.
}

// read runs fn on a snapshot of the database, from the pool of readers.
func read[T any](ctx context.Context, s *Store, fn func(*view) (T, error)) (T, error) {
	var zero T
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	// Reads are short, and watching a context would cost a goroutine for each statement.
	ctx = context.WithoutCancel(ctx)
	snapshot, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return zero, err
	}
	defer func() { _ = snapshot.Rollback() }()
	return fn(&view{ctx: ctx, db: snapshot, now: now(), policy: s.Policy(), unsaved: &s.unsaved})
}

// write runs fn in the writer's next transaction, and returns once that is on disk.
// If fn fails, everything that it wrote is rolled back.
func write[T any](ctx context.Context, s *Store, fn func(*tx) (T, error)) (T, error) {
	var result T
	err := s.writer.submit(ctx, func(t *tx) error {
		var err error
		result, err = runOnce(t, requestOf(ctx), fn)
		return err
	})
	if err != nil {
		var zero T
		return zero, err
	}
	return result, nil
}

// update is like [write], for a function that has no result.
func update(ctx context.Context, s *Store, fn func(*tx) error) error {
	_, err := write(ctx, s, func(t *tx) (struct{}, error) { return struct{}{}, fn(t) })
	return err
}
