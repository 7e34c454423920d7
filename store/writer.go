package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
)

// writer owns the one connection that writes. It commits whatever is queued as one
// transaction, so that many callers share one sync of the disk, and answers them after it.
type writer struct {
	store   *Store
	db      *sql.DB
	conn    *sql.Conn
	queue   chan *operation
	closing chan struct{}
	closed  chan struct{}
	failure atomic.Pointer[error] // of the last batch that failed, until there is room again
}

// operation is one caller's share of a batch. It has a savepoint of its own.
type operation struct {
	apply func(*tx) error
	err   error
	done  chan struct{}
}

const maxBatch = 256

var errClosed = fault.New(fault.Unavailable, "the server is shutting down")

func startWriter(ctx context.Context, s *Store, db *sql.DB) (*writer, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	// Otherwise each savepoint's journal goes to a file, and a batch's pages do not fit the cache.
	// Fewer checkpoints write each busy page back less often.
	if _, err := conn.ExecContext(ctx, `PRAGMA temp_store = MEMORY; PRAGMA cache_size = -12000; PRAGMA wal_autocheckpoint = 4000`); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	w := &writer{
		store: s, db: db, conn: conn,
		queue: make(chan *operation), closing: make(chan struct{}), closed: make(chan struct{}),
	}
	go w.run()
	return w, nil
}

func (w *writer) close() error {
	close(w.closing)
	<-w.closed
	return errors.Join(w.conn.Close(), w.db.Close())
}

// submit waits for the commit. Once the writer has taken an operation, cancelling does not stop it.
func (w *writer) submit(ctx context.Context, apply func(*tx) error) error {
	op := &operation{apply: apply, done: make(chan struct{})}
	select {
	case w.queue <- op:
		<-op.done
		return op.err
	case <-w.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *writer) run() {
	defer close(w.closed)
	var tryAgain <-chan time.Time
	for {
		if w.failure.Load() == nil {
			tryAgain = nil
		} else if tryAgain == nil { // operations that write nothing must not put it off
			tryAgain = time.After(time.Second)
		}
		select {
		case <-tryAgain:
			tryAgain = nil
			w.checkRecovery()
		case first := <-w.queue:
			w.processBatch(w.collectBatch(first))
		case <-w.closing:
			return
		}
	}
}

// checkRecovery ends a failure once a write of some size works. A small one may still fit on a full disk.
func (w *writer) checkRecovery() {
	if w.failure.Load() == nil {
		return
	}
	probe := &operation{apply: func(t *tx) error {
		return t.exec(`REPLACE INTO settings (name, value) VALUES ('probe', hex(randomblob(?)))`, int(limit.Note))
	}}
	if t := w.newTx(); t.commit([]*operation{probe}) != nil {
		_ = t.control("ROLLBACK")
	} else {
		w.failure.Store(nil)
	}
}

func (w *writer) newTx() *tx {
	// A cancellable context on each statement would cost a goroutine each.
	return &tx{view: view{ctx: context.Background(), db: w.conn, policy: w.store.Policy()}, conn: w.conn}
}

func (w *writer) collectBatch(first *operation) []*operation {
	batch := []*operation{first}
	for len(batch) < maxBatch {
		select {
		case op := <-w.queue:
			batch = append(batch, op)
		default:
			return batch
		}
	}
	return batch
}

func (w *writer) processBatch(batch []*operation) {
	t := w.newTx()
	if err := t.commit(batch); err != nil {
		_ = t.control("ROLLBACK") // SQLite has often done so itself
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

// commit runs a batch. An error from it fails every operation.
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

// runOperation runs one operation, and takes it back if it fails.
func (t *tx) runOperation(op *operation) error {
	if err := t.control("SAVEPOINT operation"); err != nil {
		return err
	}
	before := t.pending
	t.now = now()
	if op.err = t.applyAndRecover(op.apply); op.err != nil {
		if isDiskError(op.err) {
			return op.err
		}
		t.pending, t.triggers, t.guards = before, nil, nil
		if err := t.control("ROLLBACK TO operation"); err != nil {
			return err
		}
	}
	return t.control("RELEASE operation")
}

// applyAndRecover keeps a bug in one operation from ending the server.
func (t *tx) applyAndRecover(apply func(*tx) error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return apply(t)
}

// WriteError says why writes fail, or is "" if they do not.
func (s *Store) WriteError() string {
	if err := s.writer.failure.Load(); err != nil {
		return (*err).Error()
	}
	return ""
}
