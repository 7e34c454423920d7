package dispatcher

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/task"
	"andon/store"
)

// fill creates a folder as a worker may leave it, with a folder that it has locked and a link to another.
func (b gcBoard) fill(folder, linked string) string {
	b.t.Helper()
	locked := filepath.Join(folder, "locked")
	b.writeDated(filepath.Join(locked, "file"), time.Now())
	b.link(linked, filepath.Join(folder, "link"))
	check(b.t, os.Chmod(locked, 0))
	b.t.Cleanup(func() { _ = os.Chmod(locked, 0o700) }) // It is usually gone.
	return folder
}

func (b gcBoard) converse(id task.ID, stage task.Stage, linked string) string {
	b.t.Helper()
	return b.fill(b.home.Conversations(task.Run{TaskID: id, Stage: stage}), linked)
}

func TestGCAndRemovalTakeTheConversationsAndCachesOfTheirCardsAndNothingElse(t *testing.T) {
	b := newGCBoard(t, config.Home(t.TempDir()))
	outside := t.TempDir()
	theirs := b.writeDated(filepath.Join(outside, "file"), time.Now())
	done, archived, unfinished := b.done(""), b.done(""), b.create(task.Settings{})
	b.apply(archived, task.Archive)
	ofDone := []string{b.converse(done, task.StageWork, outside), b.converse(done, task.StageReview, outside)}
	ofDone = append(ofDone, b.fill(b.home.Cache(done), outside))
	ofArchived := []string{b.converse(archived, task.StageWork, outside), b.fill(b.home.Cache(archived), outside)}
	kept := []string{theirs, b.converse(unfinished, task.StageWork, outside), b.converse(done, "saved", outside)}

	removal, err := b.Remove(t.Context(), "ada", []store.Target{{Card: archived}})
	check(t, err)
	if !slices.Equal(removal.Conversations, []task.ID{archived}) {
		t.Errorf("the removal reports %+v", removal)
	}
	b.wantPaths(false, ofArchived...)

	for _, dryRun := range []bool{true, false} {
		collected, err := b.Collect(t.Context(), task.CutoffsAt(time.Now().Add(time.Hour)), dryRun)
		check(t, err)
		if collected.Conversations != 2 || collected.Caches != 1 {
			t.Errorf("gc says: %s", collected.Describe())
		}
		b.wantPaths(dryRun, ofDone...)
		b.wantPaths(true, kept...)
	}
}
