// Package hermes imports a Hermes Kanban board: it reads its cards, runs and events, and adds them to a store.
//
// It works on a private copy, taken in one short transaction, so it neither blocks Hermes
// nor sees a change half done. Start with [Open] and [Board.ImportInto].
package hermes

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"regexp"
	"time"

	_ "github.com/mattn/go-sqlite3" // This registers the driver.

	"andon/internal/task"
	"andon/internal/text"
)

// Board is a snapshot of a Hermes board.
type Board struct {
	Report Report // Report covers everything that has been read so far.

	db     *sql.DB
	conn   *sql.Conn // conn is the connection that owns the copy.
	folder string    // folder holds the source file.
}

// Open copies the board in a file. It never writes to that file.
func Open(ctx context.Context, path string) (*Board, error) {
	source, err := findSource(path)
	if err != nil {
		return nil, err
	}
	// A database with no name is a temporary file, which SQLite removes even after a crash.
	db, err := sql.Open("sqlite3", "file:?_busy_timeout=15000&_stmt_cache_size=16")
	if err != nil {
		return nil, err
	}
	b := &Board{db: db, folder: filepath.Dir(source.path)}
	b.conn, err = db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if err := b.copyFrom(ctx, source); err != nil {
		_ = b.Close()
		return nil, err
	}
	return b, nil
}

// Close deletes the copy.
func (b *Board) Close() error {
	return errors.Join(b.conn.Close(), b.db.Close())
}

// usableID matches the ids that are safe in paths and URLs. Hermes's own are t_ and eight hex digits.
var usableID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// Choose calls wanted for each card. Only the cards that it accepts, and their history, are read afterwards.
func (b *Board) Choose(ctx context.Context, wanted func(id task.ID, createdAt time.Time) (bool, error)) error {
	const cards = `SELECT rowid AS place, id, created_at,
		rowid > (SELECT min(rowid) FROM tasks AS twin WHERE twin.id = tasks.id) AS repeated FROM tasks`
	return b.eachRow(ctx, cards, nil, func(r row) error {
		id := r.raw("id")
		if !usableID.MatchString(id) || r.raw("repeated") == "1" {
			b.Report.LeftOut.Add("cards whose id is unusable or repeated", text.Quote(id))
			return nil
		}
		ok, err := wanted(task.ID(id), createdAt(r))
		if err != nil {
			return err
		}
		if !ok {
			return nil
		}
		return b.exec(ctx, `INSERT INTO chosen (id, place) VALUES (?, ?)`, id, r.get("place"))
	})
}

// createdAt falls back on a fixed time and not on the clock, because a later import uses the creation time
// to tell a card that it has already imported from another card with the same id.
func createdAt(r row) time.Time {
	if t, ok := parseTime(r.raw("created_at")); ok {
		return t
	}
	return time.Unix(0, 0)
}

// Link says that a card waits for another. Either may be missing.
type Link struct {
	Parent, Child task.ID
}

func (l Link) String() string {
	return text.Truncate(string(l.Parent), 64) + " → " + text.Truncate(string(l.Child), 64)
}

// EachLink visits the links that touch a chosen card.
// Those of older children come first, which keeps the search for a cycle short.
func (b *Board) EachLink(ctx context.Context, visit func(Link) error) error {
	const links = `SELECT parent_id, child_id FROM task_links LEFT JOIN chosen ON chosen.id = child_id
		WHERE place NOT NULL OR parent_id IN (SELECT id FROM chosen) ORDER BY place, task_links.rowid`
	return b.eachRow(ctx, links, nil, func(r row) error {
		return visit(Link{Parent: task.ID(r.raw("parent_id")), Child: task.ID(r.raw("child_id"))})
	})
}
