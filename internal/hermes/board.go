// Package hermes imports a Hermes Kanban board: it reads its cards, runs and events, and adds them to a store.
//
// It works on a private copy, made in one short transaction, so Hermes is neither
// held up nor seen half way through a change. Start with [Open] and [Board.ImportInto].
package hermes

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"regexp"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver

	"andon/internal/task"
	"andon/internal/text"
)

// Board is one moment of a Hermes board.
type Board struct {
	Report Report // of all that has been read so far

	db     *sql.DB
	copy   *sql.Conn
	folder string // of the source
}

// Open copies the board in a file. It never writes to that file.
func Open(ctx context.Context, path string) (*Board, error) {
	source, err := findSource(path)
	if err != nil {
		return nil, err
	}
	// With no name, the database is a temporary file that not even a crash leaves behind.
	db, err := sql.Open("sqlite3", "file:?_busy_timeout=15000&_stmt_cache_size=16")
	if err != nil {
		return nil, err
	}
	b := &Board{db: db, folder: filepath.Dir(source.path)}
	if b.copy, err = db.Conn(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if err := b.copyFrom(ctx, source); err != nil {
		_ = b.Close()
		return nil, err
	}
	return b, nil
}

// Close drops the copy.
func (b *Board) Close() error {
	return errors.Join(b.copy.Close(), b.db.Close())
}

// An id becomes part of paths and URLs. Hermes's own are t_ and eight hex digits.
var usableID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// Choose asks of each card whether it is wanted. Only those that are, and their history, are read afterwards.
func (b *Board) Choose(ctx context.Context, wanted func(id task.ID, createdAt time.Time) (bool, error)) error {
	const cards = `SELECT rowid AS place, id, created_at,
		rowid > (SELECT min(rowid) FROM tasks AS twin WHERE twin.id = tasks.id) AS repeated FROM tasks`
	return b.each(ctx, cards, nil, func(r row) error {
		id := r.raw("id")
		if !usableID.MatchString(id) || r.raw("repeated") == "1" {
			b.Report.LeftOut.Add("cards whose id is unusable or repeated", text.Quote(id))
			return nil
		}
		if ok, err := wanted(task.ID(id), createdAt(r)); !ok || err != nil {
			return err
		}
		return b.exec(ctx, `INSERT INTO chosen VALUES (?, ?)`, id, r.get("place"))
	})
}

// createdAt is the same on every reading, as it tells a card that was imported from another with its id.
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

// EachLink visits the links that touch a chosen card. Those of older children come first, which makes a search for a cycle short.
func (b *Board) EachLink(ctx context.Context, visit func(Link) error) error {
	const links = `SELECT parent_id, child_id FROM task_links LEFT JOIN chosen ON chosen.id = child_id
		WHERE place NOT NULL OR parent_id IN (SELECT id FROM chosen) ORDER BY place, task_links.rowid`
	return b.each(ctx, links, nil, func(r row) error {
		return visit(Link{Parent: task.ID(r.raw("parent_id")), Child: task.ID(r.raw("child_id"))})
	})
}
