package main

import (
	"database/sql"
	"os"
	"path/filepath"
)

// newDatabasePath returns the path for a new database, in a folder of its own.
func (b *bench) newDatabasePath() string {
	dir := must(os.MkdirTemp(b.dir, "db-"))
	return filepath.Join(dir, "bench.db")
}

// openBaselineDatabase opens a database that is as durable as Andon's, with one connection and a statement cache.
func openBaselineDatabase(path string) *sql.DB {
	const options = "?_journal_mode=WAL&_synchronous=FULL&_busy_timeout=5000&_stmt_cache_size=64"
	db := must(sql.Open("sqlite3", "file:"+path+options))
	db.SetMaxOpenConns(1)
	return db
}
