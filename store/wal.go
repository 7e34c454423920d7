package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"andon/internal/fault"
	"andon/internal/wait"
)

const (
	// maxWALSize is the size above which the write-ahead log is truncated.
	// It is twice what the log reaches between two automatic checkpoints, so ordinary writing never gets there.
	maxWALSize = 32 << 20
	// maxReaderWait is how long writes are held back, so that the reads which use the log can end.
	maxReaderWait = time.Second
	// walRetryInterval is how long the writer waits before it tries again to truncate a log that is in use.
	walRetryInterval = time.Second
)

// ErrWALInUse means that a long read keeps the write-ahead log from being truncated.
var ErrWALInUse = fault.New(fault.Conflict, "a backup or another program is still reading the write-ahead log")

// wal keeps the write-ahead log small. SQLite never shrinks that file, and starts it over only at a moment
// when no read uses it, which never comes while reads overlap. Only the writer's goroutine may use a wal.
type wal struct {
	conn *sql.Conn
	path string
	// retry fires when it is time for another attempt. It is nil unless the last one failed.
	retry <-chan time.Time
	// heldAt is the frame at which a read held the last attempt up, or -1 if none did.
	heldAt int
}

func newWAL(ctx context.Context, conn *sql.Conn) (*wal, error) {
	// SQLite is asked for the path, because it follows a symbolic link to the database.
	database, err := (&view{ctx: ctx, db: conn}).path()
	if err != nil {
		return nil, err
	}
	return &wal{conn: conn, path: database + "-wal", heldAt: -1}, nil
}

// limitSize truncates the log if it is too large, unless a retry is already waiting for its time.
func (l *wal) limitSize() {
	if l.retry != nil {
		return
	}
	if info, err := os.Stat(l.path); err == nil && info.Size() > maxWALSize {
		_ = l.truncateOrRetry() // The log stays valid, however large it is.
	}
}

// truncateOrRetry truncates the log. If that fails, it sets the timer for another attempt.
func (l *wal) truncateOrRetry() error {
	retrying := l.retry != nil
	l.retry = nil
	err := l.truncate()
	if err == nil {
		return nil
	}
	if !retrying {
		slog.Warn("the write-ahead log cannot be truncated yet, and that is tried again every second", "error", err)
	}
	l.retry = time.After(walRetryInterval)
	return err
}

// truncate copies the log into the database, and empties it. As nothing is written meanwhile, the reads that
// start now soon have no use for the log, so it only has to outlast those that are under way.
func (l *wal) truncate() (err error) {
	// SQLite's own wait is turned off. It waits for a lock that overlapping reads can pass on among themselves.
	if err := l.setBusyTimeout(0); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.setBusyTimeout(busyTimeout)) }()

	ctx, cancel := context.WithTimeout(context.Background(), maxReaderWait)
	defer cancel()
	var copied int
	err = wait.Until(ctx, time.Millisecond, func() (bool, error) {
		var busy bool
		var frames int
		row := l.conn.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(TRUNCATE)`)
		if err := row.Scan(&busy, &frames, &copied); err != nil {
			return false, err
		}
		if busy && copied == l.heldAt {
			return false, ErrWALInUse // This read has been waited for once, and may last for minutes.
		}
		return !busy, nil
	})
	switch {
	case err == nil:
		l.heldAt = -1
	case errors.Is(err, context.DeadlineExceeded):
		l.heldAt = copied
		return ErrWALInUse
	}
	return err
}

func (l *wal) setBusyTimeout(d time.Duration) error {
	_, err := l.conn.ExecContext(context.Background(), fmt.Sprint(`PRAGMA busy_timeout = `, d.Milliseconds()))
	return err
}
