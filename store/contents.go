package store

import (
	"context"
	"time"
)

// Contents says how much work a database holds. Work is any card, and any event that is not about the server itself.
type Contents struct {
	Cards int
	// FirstWorkAt is when the earliest work was created. It is zero if there is none.
	FirstWorkAt time.Time
}

// HasWork is false for an empty board.
func (c Contents) HasWork() bool {
	return !c.FirstWorkAt.IsZero()
}

func bindContents(c *Contents) []column {
	return []column{
		intColumn(`(SELECT ifnull(sum(n), 0) FROM task_counts)`, &c.Cards),
		timeColumn(`(SELECT min(at) FROM (
			SELECT (SELECT created_at FROM tasks ORDER BY seq LIMIT 1) AS at
			UNION ALL SELECT (SELECT created_at FROM events WHERE stream != 'system' ORDER BY id LIMIT 1)))`,
			&c.FirstWorkAt),
	}
}

// ReadContents looks into the database at path, which a server may be using.
func ReadContents(ctx context.Context, path string) (Contents, error) {
	return readContents(ctx, path, readOnly)
}

// ReadBackupContents looks into a backup from any version. It creates no file beside it, and reads no write-ahead log.
func ReadBackupContents(ctx context.Context, path string) (Contents, error) {
	return readContents(ctx, path, readOnly+"&immutable=1")
}

func readContents(ctx context.Context, path, options string) (Contents, error) {
	db, err := connect(path, options)
	if err != nil {
		return Contents{}, err
	}
	defer db.Close()
	return selectRow(&view{ctx: ctx, db: db}, bindContents, "")
}
