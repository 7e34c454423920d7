// Package hermestest creates Hermes boards for tests.
package hermestest

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"testing"

	_ "github.com/mattn/go-sqlite3" // This registers the driver.
)

// Schema has Hermes's tables. Unlike Hermes it allows NULL anywhere, and gives times a default.
const Schema = `
CREATE TABLE tasks (
	id TEXT, title TEXT DEFAULT 'A card', body TEXT, assignee TEXT, status TEXT DEFAULT 'ready', priority INTEGER,
	created_by TEXT, created_at INTEGER DEFAULT 1700000000, started_at INTEGER, completed_at INTEGER,
	workspace_kind TEXT DEFAULT 'scratch', workspace_path TEXT, branch_name TEXT, tenant TEXT,
	result TEXT, idempotency_key TEXT,
	consecutive_failures INTEGER, last_failure_error TEXT, max_runtime_seconds INTEGER, max_retries INTEGER,
	block_kind TEXT, block_recurrences INTEGER, skills TEXT, model_override TEXT, goal_mode INTEGER DEFAULT 0);
CREATE TABLE task_links (parent_id TEXT, child_id TEXT);
CREATE TABLE task_comments (
	id INTEGER PRIMARY KEY, task_id TEXT, author TEXT, body TEXT, created_at INTEGER DEFAULT 1700000010);
CREATE TABLE task_runs (
	id INTEGER PRIMARY KEY, task_id TEXT, profile TEXT, status TEXT, outcome TEXT,
	started_at INTEGER DEFAULT 1700000020, ended_at INTEGER, last_heartbeat_at INTEGER,
	summary TEXT, metadata TEXT, error TEXT);
CREATE TABLE task_events (
	id INTEGER PRIMARY KEY, task_id TEXT, run_id INTEGER, kind TEXT, payload TEXT,
	created_at INTEGER DEFAULT 1700000030);
CREATE TABLE task_attachments (
	id INTEGER PRIMARY KEY, task_id TEXT, filename TEXT, stored_path TEXT, content_type TEXT, size INTEGER,
	uploaded_by TEXT, created_at INTEGER DEFAULT 1700000040);
CREATE TABLE kanban_notify_subs (task_id TEXT, platform TEXT);
`

// New creates a board in a folder of its own, runs statements on it, and returns its path.
func New(t testing.TB, statements string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kanban #1?.db")
	Exec(t, path, Schema+statements)
	return path
}

// Exec runs statements on a file, and closes it.
func Exec(t testing.TB, path, statements string) {
	t.Helper()
	if err := Hold(t, path, statements).Close(); err != nil {
		t.Fatal(err)
	}
}

// Hold runs statements on a file, and keeps the connection open as a running Hermes does.
func Hold(t testing.TB, path, statements string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: path, OmitHost: true}).String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(statements); err != nil {
		t.Fatal(err)
	}
	return db
}
