package folder

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/config"
	"andon/internal/task"
	"andon/store"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// usedHome returns a data folder with a database, on which the SQL statements have been run.
func usedHome(t *testing.T, statements string) config.Home {
	t.Helper()
	home := config.Home(t.TempDir())
	s, err := store.Open(t.Context(), home.Database(), task.DefaultPolicy())
	check(t, err)
	check(t, EnsureAdminToken(t.Context(), home, s))
	check(t, s.Close())
	db, err := sql.Open("sqlite3", home.Database())
	check(t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	check(t, err)
	return home
}

// backUpFor runs the daily backups of one server for a while.
func backUpFor(t *testing.T, home config.Home, d time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	defer cancel()
	backups := DailyBackups{Home: home, Report: func(_ context.Context, err error) { check(t, err) }}
	backups.Run(ctx)
}

// oldWork is a statement that gives a board some work from 1970.
const oldWork = `INSERT INTO events (stream, kind, actor, task_id, run_id, about, created_at, payload)
	VALUES ('orders', 'paid', 'ada', '', 0, '', 1, '{}')`

func TestDailyBackupsKeepTheLastWeekAndNobodyElsesFiles(t *testing.T) {
	home := usedHome(t, oldWork)
	check(t, os.Mkdir(home.Backups(), 0o700))
	mine := filepath.Join(home.Backups(), "daily-mine.db")
	partial := filepath.Join(home.Backups(), ".daily-1")
	check(t, os.WriteFile(mine, nil, 0o600))
	check(t, os.WriteFile(partial, nil, 0o600))
	synctest.Test(t, func(t *testing.T) { // The fake clock starts on 1 January 2000.
		for range 3 {
			backUpFor(t, home, time.Minute)
		}
		if files := daily.files(home); len(files) != 1 {
			t.Errorf("three starts made %q", files)
		}
		backUpFor(t, home, 9*24*time.Hour+time.Hour)
	})
	files := daily.files(home)
	if len(files) != 7 || !strings.Contains(files[0], "daily-20000104-") ||
		!strings.Contains(files[6], "daily-20000110-") ||
		!strings.Contains(adviseRestore(t.Context(), home), "restore "+files[6]) {
		t.Fatalf("after ten days there are %q", files)
	}
	_, err := store.Inspect(t.Context(), files[0])
	check(t, err)
	if all := backupsWithPrefix(home, ""); len(all) != 8 || all[7] != mine {
		t.Errorf("the folder has %q", all)
	}
}

func TestABackupFromTheFutureNeitherStopsNorSpeedsUpTheDailyOnes(t *testing.T) {
	home := usedHome(t, oldWork)
	_, err := addBackup(t.Context(), home, daily, nil)
	check(t, err)
	synctest.Test(t, func(t *testing.T) { backUpFor(t, home, 25*time.Hour) })
	if files := daily.files(home); len(files) != 3 {
		t.Errorf("there are %q", files)
	}
}

func TestAFailedDailyBackupIsReportedUntilOneWorks(t *testing.T) {
	home := usedHome(t, "SELECT 1")
	check(t, os.WriteFile(home.Backups(), nil, 0o600))
	synctest.Test(t, func(t *testing.T) {
		reports := make(chan error, 10)
		backups := DailyBackups{Home: home, Report: func(_ context.Context, err error) { reports <- err }}
		go backups.Run(t.Context())
		if err := <-reports; err == nil || !strings.Contains(err.Error(), "not a directory") {
			t.Errorf("the error is %v", err)
		}
		check(t, os.Remove(home.Backups()))
		time.Sleep(11 * time.Minute)
		if err := <-reports; err != nil || len(daily.files(home)) != 1 {
			t.Errorf("the error is %v, with %q", err, daily.files(home))
		}
	})
}

func TestAskingForTheDailyBackupAgainReplacesNoOlderOne(t *testing.T) {
	home := usedHome(t, "SELECT 1")
	backups := DailyBackups{Home: home, Report: func(_ context.Context, err error) { check(t, err) }}
	first, err := backups.EnsureDailyBackup(t.Context())
	check(t, err)
	second, err := backups.EnsureDailyBackup(t.Context())
	check(t, err)
	if files := daily.files(home); first.File != second.File || first.Size != second.Size ||
		len(files) != 1 || files[0] != first.File {
		t.Errorf("the backups are %+v and %+v, and the folder has %q", first, second, files)
	}
}

// prepareToOpen takes the steps that a starting server takes before it opens the database.
func prepareToOpen(t *testing.T, home config.Home) error {
	outdated, err := CheckDatabase(t.Context(), home)
	if err != nil || !outdated {
		return err
	}
	return BackUpBeforeMigration(t.Context(), home)
}

func TestADatabaseIsBackedUpBeforeAMigration(t *testing.T) {
	current := usedHome(t, "SELECT 1")
	check(t, prepareToOpen(t, current))
	if files := backupsWithPrefix(current, ""); files != nil {
		t.Errorf("with nothing to migrate, there are %q", files)
	}

	home := usedHome(t, oldWork+"; DELETE FROM goose_db_version WHERE version_id > 0")
	check(t, os.WriteFile(home.Backups(), nil, 0o600))
	err := prepareToOpen(t, home)
	if err == nil || !strings.Contains(err.Error(), "cannot back it up first") {
		t.Errorf("with no room for a backup, it gives %v", err)
	}
	check(t, os.Remove(home.Backups()))
	check(t, prepareToOpen(t, home))
	check(t, os.Remove(home.TokenFile())) // This is how a person gets a new token.
	check(t, prepareToOpen(t, home))
	files := beforeMigration.files(home)
	if len(files) != 2 {
		t.Fatalf("two starts made %q", files)
	}
	if outdated, err := store.Inspect(t.Context(), files[0]); !outdated || err != nil {
		t.Errorf("the backup is not of the old schema: %v", err)
	}
}

func TestANewerDatabaseIsNeitherOpenedNorRestored(t *testing.T) {
	home := usedHome(t, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
	check(t, os.Remove(home.TokenFile()))
	_, restoring := Restore(t.Context(), config.Home(t.TempDir()), home.Database(), false)
	for _, err := range []error{prepareToOpen(t, home), restoring} {
		if err == nil || !strings.Contains(err.Error(), "newer version") {
			t.Errorf("it gives %v", err)
		}
	}
}
