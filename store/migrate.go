package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

func migrationProvider(db *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithDisableGlobalRegistry(true))
}

func migrate(ctx context.Context, db *sql.DB) error {
	provider, err := migrationProvider(db)
	if err != nil {
		return err
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return fmt.Errorf("preparing the database: %w", err)
	}
	if len(applied) > 0 {
		// A failure, such as a full disk, must not keep the server from starting. It tries again while it runs.
		_ = eraseAfterMigration(ctx, db)
	}
	return nil
}

// eraseAfterMigration runs the erasures that a migration has asked for, while no other write can be kept waiting.
func eraseAfterMigration(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	v := &view{ctx: ctx, db: conn}
	pending, err := v.pendingErasures()
	if err != nil || len(pending) == 0 {
		return err
	}
	path, err := v.path()
	if err != nil {
		return err
	}
	log, err := newWAL(ctx, conn)
	if err != nil {
		return err
	}
	for _, step := range allErasures {
		if step != eraseLog && !slices.Contains(pending, step) {
			continue
		}
		if err := step.run(ctx, path, log); err != nil {
			return err
		}
	}
	return nil
}

// ErrNewer marks a database that a later version of Andon has written.
var ErrNewer = errors.New("is from a newer version of Andon")

// Inspect checks, without writing to it, that path holds an intact database which this version can open.
// The database is outdated if opening it will migrate it. An error's text completes the words "the database".
func Inspect(ctx context.Context, path string) (outdated bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, errors.New("is missing")
	case err != nil:
		return false, fmt.Errorf("cannot be read (%w)", err)
	case info.IsDir():
		return false, errors.New("is a folder")
	case info.Size() == 0:
		return false, errors.New("is empty")
	}
	db, err := connect(path, readOnly)
	if err != nil {
		return false, err
	}
	defer db.Close()

	var integrity string
	if err := db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&integrity); err != nil {
		return false, fmt.Errorf("is damaged (%w)", err)
	}
	if integrity != "ok" {
		return false, fmt.Errorf("is damaged (%s)", integrity)
	}
	// The query also reads Andon's settings table, so that it fails on another program's goose database.
	const versionQuery = `SELECT max(version_id) FROM goose_db_version, settings`
	var version int64
	if err := db.QueryRowContext(ctx, versionQuery).Scan(&version); err != nil {
		return false, fmt.Errorf("holds no Andon board (%w)", err)
	}
	provider, err := migrationProvider(db)
	if err != nil {
		return false, err
	}
	sources := provider.ListSources()
	latest := sources[len(sources)-1].Version
	if version > latest {
		return false, fmt.Errorf("%w (its schema is number %d, and this one knows up to %d)", ErrNewer, version, latest)
	}
	return version < latest, nil
}
