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

// converse gives a card a conversation at a stage, with a read-only folder and a link to another folder in it.
func (b gcBoard) converse(id task.ID, stage task.Stage, linked string) string {
	b.t.Helper()
	folder := b.home.Conversations(task.Run{TaskID: id, Stage: stage})
	b.writeDated(filepath.Join(folder, "locked", "turns.jsonl"), time.Now())
	b.link(linked, filepath.Join(folder, "link"))
	locked := filepath.Join(folder, "locked")
	check(b.t, os.Chmod(locked, 0o500))
	b.t.Cleanup(func() { _ = os.Chmod(locked, 0o700) }) // It is usually gone.
	return folder
}

func TestGCAndRemovalTakeTheConversationsOfTheirCardsAndNothingElse(t *testing.T) {
	b := newGCBoard(t, config.Home(t.TempDir()))
	outside := t.TempDir()
	theirs := b.writeDated(filepath.Join(outside, "file"), time.Now())
	done, archived, unfinished := b.done(""), b.done(""), b.create(task.Settings{})
	b.apply(archived, task.Archive)
	ofDone := []string{b.converse(done, task.StageWork, outside), b.converse(done, task.StageReview, outside)}
	ofArchived := b.converse(archived, task.StageWork, outside)
	kept := []string{theirs, b.converse(unfinished, task.StageWork, outside), b.converse(done, "saved", outside)}

	removal, err := b.Remove(t.Context(), "ada", []store.Target{{Card: archived}})
	check(t, err)
	if !slices.Equal(removal.Conversations, []task.ID{archived}) {
		t.Errorf("the removal reports %+v", removal)
	}
	b.wantPaths(false, ofArchived)

	for _, dryRun := range []bool{true, false} {
		collected, err := b.Collect(t.Context(), time.Now().Add(time.Hour), dryRun)
		check(t, err)
		if collected.Conversations != 2 {
			t.Errorf("gc says: %s", collected.Describe())
		}
		b.wantPaths(dryRun, ofDone...)
		b.wantPaths(true, kept...)
	}
}
