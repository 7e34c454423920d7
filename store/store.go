// Package store holds every query and transaction. It applies a rule and writes
// the rule's events in one transaction, and tells listeners after the commit.
package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"sync/atomic"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver

	"andon/internal/task"
)

// Store is one SQLite database, with one writer beside a pool of readers.
type Store struct {
	Tasks         Tasks
	Runs          Runs
	Attachments   Attachments
	Profiles      Profiles
	Schedules     Schedules
	Events        Events
	Subscriptions Subscriptions
	Watchdogs     Watchdogs
	Tokens        Tokens

	readers   *sql.DB
	writer    *writer
	policy    atomic.Pointer[task.Policy]
	listeners listeners
}

const maxReaders = 4

// Open opens the database at path, creating it if there is none, and brings its schema up to date.
func Open(ctx context.Context, path string, policy *task.Policy) (*Store, error) {
	db, err := connect(path, "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := migrate(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s := &Store{}
	s.Tasks, s.Runs, s.Attachments, s.Profiles, s.Schedules = Tasks{s}, Runs{s}, Attachments{s}, Profiles{s}, Schedules{s}
	s.Events, s.Subscriptions, s.Watchdogs, s.Tokens = Events{s}, Subscriptions{s}, Watchdogs{s}, Tokens{s}
	s.policy.Store(policy)
	if s.readers, err = connect(path, "mode=ro&_query_only=on"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.readers.SetMaxOpenConns(maxReaders)
	s.readers.SetMaxIdleConns(maxReaders)
	if s.writer, err = startWriter(ctx, s, db); err != nil {
		return nil, errors.Join(err, s.readers.Close(), db.Close())
	}
	// What a killed server had half received. On a full disk it waits for the next start.
	_ = update(ctx, s, func(t *tx) error { return t.exec(`DELETE FROM attachments WHERE task_id IS NULL`) })
	return s, nil
}

// connect asks for no lock on a connection, as database/sql never shares one.
func connect(path, options string) (*sql.DB, error) {
	dsn := url.URL{Scheme: "file", Path: path, OmitHost: true, RawQuery: options + "&_busy_timeout=5000&_stmt_cache_size=256&_mutex=no"}
	return sql.Open("sqlite3", dsn.String())
}

// Close finishes the writes that are under way, and closes the database.
func (s *Store) Close() error {
	// The readers go first, so that the writer can fold the WAL back into the file.
	return errors.Join(s.readers.Close(), s.writer.close())
}

// Policy returns the policy in force.
func (s *Store) Policy() *task.Policy {
	return s.policy.Load()
}

// SetPolicy puts a new policy in force.
func (s *Store) SetPolicy(policy *task.Policy) {
	s.policy.Store(policy)
	s.listeners.notify(&Commit{Topics: TopicCards | TopicPolicy})
}

// now is the time, as precisely as it is stored.
func now() time.Time {
	return time.UnixMilli(time.Now().UnixMilli())
}
