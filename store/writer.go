package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
)

// writer owns the one connection that writes. It commits whatever is queued as one transaction,
// so that many callers share one sync of the disk, and it answers them after that sync.
type writer struct {
	store   *Store
	db      *sql.DB
	conn    *sql.Conn
	queue   chan []*operation
	pauses  chan func()
	closing chan struct{}
	closed  chan struct{}
	wal     *wal

	// failure holds the error of the last batch that failed, until [writer.checkRecovery] clears it.
	failure atomic.Pointer[error]
}

// operation is one caller's part of a batch. It runs in a savepoint of its own.
type operation struct {
	apply func(*tx) error
	err   error
	done  chan struct{}
}

func newOperation(apply func(*tx) error) *operation {
	return &operation{apply: apply, done: make(chan struct{})}
}

const maxBatch = 256

var errClosed = fault.New(fault.Unavailable, "the server is shutting down")

// writerPragmas keep each savepoint's journal in memory, and give the cache room for the pages of a batch.
// They also space out checkpoints, so that a page which changes often is written back less often.
const writerPragmas = `PRAGMA temp_store = MEMORY; PRAGMA cache_size = -12000; PRAGMA wal_autocheckpoint = 4000`

func startWriter(ctx context.Context, s *Store, db *sql.DB) (*writer, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, writerPragmas); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	wal, err := newWAL(ctx, conn)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	w := &writer{
		store:   s,
		db:      db,
		conn:    conn,
		queue:   make(chan []*operation),
		pauses:  make(chan func()),
		closing: make(chan struct{}),
		closed:  make(chan struct{}),
		wal:     wal,
	}
	go w.run()
	return w, nil
}

func (w *writer) close() error {
	close(w.closing)
	<-w.closed
	return errors.Join(w.conn.Close(), w.db.Close())
}

// submit queues an operation and waits for its commit. Once the writer has taken it, canceling ctx does not stop it.
func (w *writer) submit(ctx context.Context, apply func(*tx) error) error {
	op := newOperation(apply)
	if err := w.submitTogether(ctx, op); err != nil {
		return err
	}
	return op.err
}

// submitTogether is like submit, for operations that run with no other in between. Each has its own error.
func (w *writer) submitTogether(ctx context.Context, ops ...*operation) error {
	select {
	case w.queue <- ops:
		for _, op := range ops {
			<-op.done
		}
		return nil
	case <-w.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// whilePaused runs fn between two batches, when no transaction is open. Writes wait until it returns.
func (w *writer) whilePaused(ctx context.Context, fn func() error) error {
	result := make(chan error, 1)
	select {
	case w.pauses <- func() { result <- fn() }:
		return <-result
	case <-w.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *writer) run() {
	defer close(w.closed)
	var recoveryTimer <-chan time.Time
	for {
		// A running timer is never restarted, or a stream of operations that write nothing would postpone it forever.
		if w.failure.Load() == nil {
			recoveryTimer = nil
		} else if recoveryTimer == nil {
			recoveryTimer = time.After(time.Second)
		}
		select {
		case <-recoveryTimer:
			recoveryTimer = nil
			w.checkRecovery()
		case first := <-w.queue:
			w.processBatch(w.collectBatch(first))
			w.wal.limitSize()
		case <-w.wal.retry:
			_ = w.wal.truncateOrRetry()
		case fn := <-w.pauses:
			fn()
			w.wal.limitSize()
		case <-w.closing:
			return
		}
	}
}

// checkRecovery clears the failure if a fairly large test write succeeds.
// An ordinary write proves nothing, because a small one may still fit on a full disk.
func (w *writer) checkRecovery() {
	if w.failure.Load() == nil {
		return
	}
	probe := &operation{apply: func(t *tx) error {
		return t.exec(`REPLACE INTO settings (name, value) VALUES ('probe', hex(randomblob(?)))`, int(limit.Note))
	}}
	t := w.newTx()
	if err := t.commit([]*operation{probe}); err != nil {
		t.rollback()
		return
	}
	w.failure.Store(nil)
}

func (w *writer) newTx() *tx {
	// A context that can be canceled would cost a goroutine for each statement.
	v := view{ctx: context.Background(), db: w.conn, policy: w.store.Policy(), unsaved: &w.store.unsaved}
	return &tx{view: v, conn: w.conn}
}

// collectBatch adds to the first operations those that are already waiting. It never waits for more.
func (w *writer) collectBatch(first []*operation) []*operation {
	batch := slices.Clip(first)
	for len(batch) < maxBatch {
		select {
		case ops := <-w.queue:
			batch = append(batch, ops...)
		default:
			return batch
		}
	}
	return batch
}

// processBatch commits a batch, notifies the listeners, and then answers the callers.
func (w *writer) processBatch(batch []*operation) {
	t := w.newTx()
	if err := t.commit(batch); err != nil {
		t.rollback()
		w.failure.Store(&err)
		for _, op := range batch {
			op.err = fault.New(fault.Unavailable, "the database cannot be written, so nothing was changed: %v", err)
		}
	} else if t.wrote {
		w.checkRecovery()
		w.store.listeners.notify(&t.changes)
	}
	for _, op := range batch {
		close(op.done)
	}
}

// commit runs a batch in one transaction. If it returns an error, every operation has failed.
func (t *tx) commit(batch []*operation) error {
	if err := t.control("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	for _, op := range batch {
		if err := t.runOperation(op); err != nil {
			return err
		}
	}
	if err := t.updateSearchIndex(); err != nil {
		return err
	}
	return t.control("COMMIT")
}

// rollback ignores its error, because after a disk error SQLite has often rolled back by itself.
func (t *tx) rollback() {
	_ = t.control("ROLLBACK")
}

// runOperation runs one operation. If that fails, it sets op.err and rolls back only that operation.
// It returns an error only if the whole batch must fail.
func (t *tx) runOperation(op *operation) error {
	if err := t.control("SAVEPOINT operation"); err != nil {
		return err
	}
	before := t.pending
	t.now = now()
	t.touched = touches{}
	op.err = t.applyAndRecover(op.apply)
	if isDiskError(op.err) {
		return op.err
	}
	if op.err != nil {
		t.pending = before
		t.observers = nil
		t.guards = nil
		t.bases = nil
		if err := t.control("ROLLBACK TO operation"); err != nil {
			return err
		}
	}
	return t.control("RELEASE operation")
}

// applyAndRecover turns a panic into an error, so that a bug in one operation does not end the server.
func (t *tx) applyAndRecover(apply func(*tx) error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	if err := apply(t); err != nil {
		return err
	}
	return t.clearNotices()
}

// WriteError says why writes are failing, or returns "" if they are not.
func (s *Store) WriteError() string {
	if err := s.writer.failure.Load(); err != nil {
		return (*err).Error()
	}
	return ""
}
