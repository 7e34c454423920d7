package dispatcher

import (
	"fmt"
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

// collectOld runs gc for what is 90 days old, and returns its reasons for what it has kept.
func (b gcBoard) collectOld() string {
	b.t.Helper()
	collected, err := b.Collect(b.t.Context(), task.CutoffsAt(time.Now().Add(-90*day)), false)
	check(b.t, err)
	return fmt.Sprint(collected.Kept)
}

// writeDated writes a file with a date, because the file system does not follow a test's clock.
func (b gcBoard) writeDated(path string, date time.Time) string {
	b.t.Helper()
	check(b.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(b.t, os.WriteFile(path, []byte("data"), 0o600))
	check(b.t, os.Chtimes(path, date, date))
	return path
}

func (b gcBoard) wantPaths(want bool, paths ...string) {
	b.t.Helper()
	for _, path := range paths {
		if _, err := os.Lstat(path); (err == nil) != want {
			b.t.Errorf("it is %v that %s exists", !want, path)
		}
	}
}

func TestGCKeepsAnOldCardsFolderUntilWhatItHoldsIsOld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		edited, unpacked := b.done(""), b.done("")
		time.Sleep(91 * day)
		model := b.writeDated(b.home.Scratch(edited)+"/out/model.bin", time.Now())
		// A restored database does not know the runs that came after its backup.
		log := b.writeDated(string(b.home.RunDir(task.Run{ID: 99, TaskID: edited}))+"/log", time.Now())
		future := b.writeDated(b.home.Scratch(unpacked)+"/future", time.Now().AddDate(50, 0, 0))

		if reasons := b.collectOld(); !strings.Contains(reasons, "out/model.bin was modified") {
			t.Errorf("the reasons are %s", reasons)
		}
		b.wantPaths(true, model, log)
		b.wantPaths(false, future)

		time.Sleep(90 * day)
		b.collectOld()
		b.wantPaths(false, model, log)
	})
}

func TestTidyingARunsFolderDoesNotMakeItRecent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		b.create(task.Settings{Assignee: "shell"})
		run := b.start()
		b.finish(run, "")
		time.Sleep(90*day + time.Second)
		dir := string(b.home.RunDir(run))
		check(t, os.Chtimes(dir, time.Now(), time.Now()))
		b.collectOld()
		b.wantPaths(false, dir)
	})
}

func TestARecentlyFinishedCardKeepsTheWorkspaceThatItUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		lender := b.done("")
		time.Sleep(91 * day)
		borrower := b.create(workingIn(b.home.Scratch(lender)), lender)
		b.apply(borrower, task.Complete(task.Handoff{}, false))

		if reasons := b.collectOld(); !strings.Contains(reasons, string(borrower)) {
			t.Errorf("the reasons are %s", reasons)
		}
		b.wantFiles(lender, true, "just after the other card has finished")
		time.Sleep(90 * day)
		b.collectOld()
		b.wantFiles(lender, false, "once the other card is old too")
	})
}

func TestRemovingACardTakesAFolderThatIsOnlyRecentOrMentioned(t *testing.T) {
	b := newGCBoard(t, config.Home(t.TempDir()))
	id := b.done("")
	b.apply(b.create(workingIn(b.home.Scratch(id))), task.Complete(task.Handoff{}, false))
	b.create(task.Settings{Body: "ls " + b.link(b.home.Scratch(id), t.TempDir()+"/latest")})
	_, err := b.removeFiles(t.Context(), []store.Target{{Card: id}})
	check(t, err)
	b.wantFiles(id, false, "after its removal")
}
