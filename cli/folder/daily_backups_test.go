package folder

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/config"
	"andon/internal/task"
	"andon/store"
)

func addCard(t *testing.T, home config.Home) {
	t.Helper()
	s, err := store.Open(t.Context(), home.Database(), task.DefaultPolicy())
	check(t, err)
	_, err = s.Tasks.Create(t.Context(), "ada", task.Draft{Settings: task.Settings{Title: "Work"}})
	check(t, err)
	check(t, s.Close())
}

// wantDaily checks the number of cards in each daily backup, newest first.
func wantDaily(t *testing.T, home config.Home, want ...int) {
	t.Helper()
	var got []int
	for _, b := range readBackups(t.Context(), daily.files(home)) {
		got = append(got, b.contents.Cards)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the backups have %v cards, want %v", got, want)
	}
}

// startOver replaces the database with that of an empty board.
func startOver(t *testing.T, home config.Home) {
	t.Helper()
	for _, suffix := range []string{"-wal", "-shm"} {
		check(t, os.RemoveAll(home.Database()+suffix))
	}
	check(t, os.Rename(usedHome(t, "SELECT 1").Database(), home.Database()))
}

func TestTheFirstDaysBackupFollowsTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		home := usedHome(t, "SELECT 1")
		backups := DailyBackups{Home: home, Report: func(_ context.Context, err error) { check(t, err) }}
		go backups.Run(t.Context())
		time.Sleep(time.Minute + time.Second)
		wantDaily(t, home, 0)

		addCard(t, home)
		time.Sleep(emptyCheckInterval)
		wantDaily(t, home, 1)

		time.Sleep(23 * time.Hour)
		addCard(t, home)
		time.Sleep(firstDayInterval)
		wantDaily(t, home, 2)

		time.Sleep(2 * time.Hour)
		addCard(t, home)
		time.Sleep(time.Hour)
		wantDaily(t, home, 2)
		time.Sleep(day)
		wantDaily(t, home, 3, 2)
	})
}

func TestAnEmptyBackupIsNotTheDaysBackupOfImportedWork(t *testing.T) {
	home := usedHome(t, "SELECT 1")
	_, err := addBackup(t.Context(), home, daily, nil)
	check(t, err)
	check(t, os.Rename(usedHome(t, oldWork).Database(), home.Database()))
	latest, _, err := backUpIfDue(t.Context(), home)
	check(t, err)
	if latest.isEmpty() || len(daily.files(home)) != 1 {
		t.Errorf("the day's backup is %+v, of %q", latest.contents, daily.files(home))
	}
}

func TestANewBoardDoesNotPushOutTheBackupsOfALostOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		home := usedHome(t, oldWork)
		addCard(t, home)
		addCard(t, home)
		backUpFor(t, home, 7*day-time.Hour)
		startOver(t, home)
		for range 9 {
			time.Sleep(day)
			backUpFor(t, home, time.Second)
		}
		wantDaily(t, home, 0, 2, 2, 2, 2, 2, 2, 2)
		if advice := adviseRestore(t.Context(), home); !strings.Contains(advice, "restore "+daily.files(home)[6]) {
			t.Errorf("the advice is: %s", advice)
		}

		addCard(t, home)
		backUpFor(t, home, 3*time.Hour)
		wantDaily(t, home, 1, 2, 2, 2, 2, 2, 2)
	})
}

func TestFirstWorkThatIsDatedInTheFutureAddsNoBackups(t *testing.T) {
	home := usedHome(t, "SELECT 1")
	addCard(t, home)
	synctest.Test(t, func(t *testing.T) { backUpFor(t, home, 3*time.Hour) })
	wantDaily(t, home, 1)
}

func TestALostDatabasesErrorListsEveryBackup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		home := usedHome(t, "SELECT 1")
		addCard(t, home)
		check(t, BackUpBeforeMigration(t.Context(), home))
		time.Sleep(2 * day)
		_, err := moveDatabaseAside(home)
		check(t, err)
		time.Sleep(3 * time.Hour)
		startOver(t, home)
		backUpFor(t, home, 5*time.Minute)
		check(t, os.WriteFile(backupPath(home, daily.prefix), []byte("damaged"), 0o600))
		check(t, os.Remove(home.Database()))

		_, err = CheckDatabase(t.Context(), home)
		lines := strings.Split(err.Error(), "\n")
		want := [][]string{
			{"is missing", "`andon restore " + beforeMigration.files(home)[0] + "`"},
			{"The backups in the data folder are:"},
			{"daily-", "(0 s old, 7 bytes, contents unknown)"},
			{"daily-", "(5 min old, ", " KiB, an empty board)"},
			{"replaced-", "(3 h old, ", " KiB, 1 card)"},
			{"before-migration-", "(2 d old, ", " KiB, 1 card)"},
		}
		if !slices.EqualFunc(lines, want, func(line string, parts []string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
		}) {
			t.Errorf("the error is: %v", err)
		}
	})
}
