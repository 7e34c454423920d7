// Package store holds every query and transaction. It loads the state, applies a rule, and writes the result
// with its events in one transaction. After the commit it notifies listeners.
//
// Rows are read and written through bindings, which column.go describes.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/mattn/go-sqlite3"

	"andon/internal/search"
	"andon/internal/stream"
	"andon/internal/task"
)

// Store is one SQLite database, with one writer beside a pool of readers.
type Store struct {
	Tasks         Tasks
	Drafts        Drafts
	Runs          Runs
	Attachments   Attachments
	Profiles      Profiles
	Bases         Bases
	Schedules     Schedules
	Events        Events
	Subscriptions Subscriptions
	Hooks         Hooks
	Triggers      Triggers
	Watchdogs     Watchdogs
	Tokens        Tokens
	SignIns       SignIns
	Invitations   Invitations

	readers   *sql.DB
	writer    *writer
	policy    atomic.Pointer[task.Policy]
	listeners listeners
	unsaved   unsavedProblems
	// searchRefused is set when a search has given up waiting for its index.
	searchRefused atomic.Bool
	// useFailedAt is when [Store.recordUse] last failed to write, in Unix milliseconds.
	useFailedAt atomic.Int64
	// guideClosed is set once the guide for newcomers is known to be closed, which is for good.
	guideClosed atomic.Bool
	// queuedUnder is the policy that the queues of reviews and landings are known to follow.
	queuedUnder atomic.Pointer[task.Policy]
	// tickedUnder is the policy of the latest tick of the schedules.
	tickedUnder atomic.Pointer[task.Policy]
}

const maxReaders = 4

// Open opens the database at path, creating it if there is none, and brings its schema up to date.
func Open(ctx context.Context, path string, policy *task.Policy) (*Store, error) {
	writeDB, err := connect(path, readWrite)
	if err != nil {
		return nil, err
	}
	writeDB.SetMaxOpenConns(1)
	if err := migrate(ctx, writeDB); err != nil {
		return nil, errors.Join(err, writeDB.Close())
	}
	readers, err := connect(path, readOnly)
	if err != nil {
		return nil, errors.Join(err, writeDB.Close())
	}
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)

	s := newStore(readers, policy)
	s.writer, err = startWriter(ctx, s, writeDB)
	if err != nil {
		return nil, errors.Join(err, readers.Close(), writeDB.Close())
	}
	// A server that was killed may have left partial uploads. If the disk is full, they wait for the next start.
	_ = update(ctx, s, func(t *tx) error { return t.exec(`DELETE FROM attachments WHERE task_id IS NULL`) })
	return s, nil
}

func newStore(readers *sql.DB, policy *task.Policy) *Store {
	s := &Store{readers: readers}
	s.Tasks = Tasks{s}
	s.Drafts = Drafts{s}
	s.Runs = Runs{s}
	s.Attachments = Attachments{s}
	s.Profiles = Profiles{s}
	s.Bases = Bases{s}
	s.Schedules = Schedules{s}
	s.Events = Events{s}
	s.Subscriptions = Subscriptions{s}
	s.Hooks = Hooks{s, &refusalCounts{byHook: map[string]stream.Refusals{}}}
	s.Triggers = Triggers{s}
	s.Watchdogs = Watchdogs{s}
	s.Tokens = Tokens{s}
	s.SignIns = SignIns{s}
	s.Invitations = Invitations{s}
	s.policy.Store(policy)
	return s
}

// readWrite holds the options of the connection that writes. It overwrites deleted data with zeros,
// so that nothing that was removed stays in the file.
const readWrite = "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_txlock=immediate&_secure_delete=on"

// readOnly holds the options of a connection that cannot write.
const readOnly = "mode=ro&_query_only=on"

// busyTimeout is how long a connection waits for a lock that another holds.
const busyTimeout = 5 * time.Second

// driverName names SQLite with Andon's own function, search_text. No trigger or index uses that function,
// so other programs can still work with the database.
const driverName = "sqlite3-andon"

func init() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		return conn.RegisterFunc("search_text", search.Text, true)
	}})
}

// connect turns off SQLite's mutex on each connection, because database/sql never uses one concurrently.
func connect(path, options string) (*sql.DB, error) {
	options += fmt.Sprintf("&_busy_timeout=%d&_stmt_cache_size=256&_mutex=no", busyTimeout.Milliseconds())
	dsn := url.URL{Scheme: "file", Path: path, OmitHost: true, RawQuery: options}
	return sql.Open(driverName, dsn.String())
}

// Close finishes the writes that are under way, and closes the database.
func (s *Store) Close() error {
	// The readers close first, so that the writer can checkpoint the WAL into the database file.
	return errors.Join(s.readers.Close(), s.writer.close())
}

// Policy returns the current policy.
func (s *Store) Policy() *task.Policy {
	return s.policy.Load()
}

// SetPolicy replaces the policy, and notifies listeners.
func (s *Store) SetPolicy(policy *task.Policy) {
	s.policy.Store(policy)
	s.listeners.notify(&Commit{Topics: TopicCards | TopicPolicy})
}

// now returns the current time, truncated to the millisecond as it is when stored.
func now() time.Time {
	return time.UnixMilli(time.Now().UnixMilli())
}
