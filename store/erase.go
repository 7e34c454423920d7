package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"andon/internal/wait"
)

// A deleted row is still in the database's files: in the write-ahead log, in old segments of the search index, and
// in the unused part of any page from which an update once moved it, which not even secure_delete clears.
// An erasure overwrites those copies. Each of its steps is stored until it is done, so a crash only delays it.

// erasure names one such step. The name is stored.
type erasure string

const (
	// eraseSearchIndex merges each index into one segment, which drops the words of deleted rows.
	eraseSearchIndex erasure = "search"
	// erasePages rewrites the whole file. Other writes wait for that, so a request does it only once.
	erasePages erasure = "pages"
	// eraseSubscriptions rewrites that one table, so its cost does not grow with the board.
	// It is enough, because secure_delete has cleared every page that the table has given up.
	eraseSubscriptions erasure = "subscriptions"
	// eraseLog empties the write-ahead log. It follows each of the other steps.
	eraseLog erasure = "log"
)

// allErasures lists the steps in the order in which they must run.
var allErasures = []erasure{eraseSearchIndex, erasePages, eraseSubscriptions, eraseLog}

var erasureSQL = map[erasure]string{
	eraseSearchIndex: `INSERT INTO task_search (task_search) VALUES ('optimize');
		INSERT INTO event_search (event_search) VALUES ('optimize');
		INSERT INTO run_search (run_search) VALUES ('optimize')`,
	erasePages: `VACUUM`,
	// Foreign keys are off on the connection, so the calls and the dead letters stay.
	eraseSubscriptions: `PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON; BEGIN IMMEDIATE;
		CREATE TEMP TABLE copy AS SELECT * FROM subscriptions;
		DELETE FROM subscriptions;
		INSERT INTO subscriptions SELECT * FROM copy;
		COMMIT`,
}

func (t *tx) scheduleErasure(steps ...erasure) error {
	return t.exec(`INSERT OR IGNORE INTO pending_erasures SELECT value FROM json_each(?)`, listArg(steps))
}

// revoke is like [update], for a write that removes a token, a subscription or a watchdog.
func revoke(ctx context.Context, s *Store, fn func(*tx) error) error {
	if err := update(ctx, s, fn); err != nil {
		return err
	}
	s.finishRevocation(ctx)
	return nil
}

// finishRevocation does the quick part of [Store.FinishRemovals]. The revocation is in force even if that fails,
// so it only asks for another try.
func (s *Store) finishRevocation(ctx context.Context) {
	ctx = withoutReceipt(context.WithoutCancel(ctx))
	if errors.Join(s.updateJournal(ctx), s.erase(ctx, eraseSubscriptions, eraseLog)) != nil {
		s.RetryRemovals()
	}
}

// RetryRemovals wakes the listeners for [TopicUnfinishedRemovals].
func (s *Store) RetryRemovals() {
	s.listeners.notify(&Commit{Topics: TopicUnfinishedRemovals})
}

// maxLogWaits is how many seconds [Store.FinishRemovals] waits for a long read, such as a backup, to end.
const maxLogWaits = 30

// FinishRemovals writes every removal to the journal, and erases what has been removed from the database's files.
// That includes the signing secrets that have expired. If nothing is left to do, it writes nothing.
func (s *Store) FinishRemovals(ctx context.Context) error {
	ctx = withoutReceipt(ctx)
	if err := s.updateJournal(ctx); err != nil {
		return err
	}
	if err := s.dropExpiredSecrets(ctx); err != nil {
		return err
	}
	waits := 0
	return wait.Until(ctx, time.Second, func() (bool, error) {
		err := s.erase(ctx, allErasures...)
		if errors.Is(err, ErrWALInUse) && waits < maxLogWaits {
			waits++
			return false, nil
		}
		return true, err
	})
}

// erase runs those of the steps that are pending. Other writes get their turn between two steps.
func (s *Store) erase(ctx context.Context, steps ...erasure) error {
	for _, step := range steps {
		pending, err := read(ctx, s, (*view).pendingErasures)
		if err != nil || len(pending) == 0 {
			return err
		}
		if !slices.Contains(pending, step) {
			continue
		}
		path, err := read(ctx, s, (*view).path)
		if err != nil {
			return err
		}
		run := func() error { return step.run(ctx, path, s.writer.wal) }
		if err := s.writer.whilePaused(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

func (v *view) pendingErasures() ([]erasure, error) {
	return queryStrings[erasure](v, `SELECT step FROM pending_erasures`)
}

// run uses a connection of its own, because the writer's would build its copy of the whole database in memory.
func (e erasure) run(ctx context.Context, path string, log *wal) error {
	db, err := connect(path, "_synchronous=FULL&_foreign_keys=off")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if e == eraseLog {
		err = log.truncateOrRetry()
	} else {
		_, err = db.ExecContext(ctx, erasureSQL[e]+`; INSERT OR IGNORE INTO pending_erasures VALUES (?)`, eraseLog)
	}
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `DELETE FROM pending_erasures WHERE step = ?`, e)
	return err
}
