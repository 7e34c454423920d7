package store

import (
	"bytes"
	"path/filepath"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

func (b board) removeAndWantGone(id task.ID) {
	b.t.Helper()
	b.apply(id, task.Archive)
	must(b.Tasks.Remove(b.t.Context(), Admin, Target{Card: id}))(b.t)
	b.finishRemovals()
	if bytes.Contains(b.files(), []byte("hunter2")) {
		b.t.Error("the title remains")
	}
}

func TestARemovalBlanksTheAllClearsOfItsCardAndNoOthers(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		id := b.createBlocked("hunter2")
		b.apply(id, task.Unblock(""))
		b.apply(b.createBlocked("Other"), task.Unblock(""))
		b.removeAndWantGone(id)
		b.wantCleared(
			"Cleared by admin (unblocked): a notice about something that has been removed",
			"Cleared by admin (unblocked): “Other” is blocked")
	})
}

func TestARemovalBlanksAnAllClearWhoseNoticeHasBeenPruned(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		id := b.createBlocked("hunter2")
		raisedAt := time.Now()
		time.Sleep(time.Hour)
		b.prune(raisedAt, false)
		b.apply(id, task.Archive)
		b.wantCleared("Cleared by admin (archived): “hunter2” is blocked")
		b.prune(raisedAt, false)
		b.wantRaised()
		b.removeAndWantGone(id)
	})
}

func TestAnAllClearDoesNotBringBackTheTitleOfARemovedCard(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		first := b.create(task.Draft{Settings: task.Settings{Title: "hunter2", Assignee: "shell", MaxRetries: 1}})
		others, _ := b.createIncident(1, "no route")
		b.removeAndWantGone(first)
		b.wantCleared()
		b.apply(others[0], task.Unblock(""))
		b.wantCleared("Cleared by admin (the last card with this cause was unblocked): " +
			"a notice about something that has been removed")
	})
}

func TestARemovalThatTakesAWatchdogsLastMissClearsIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		must(b.Watchdogs.Create(t.Context(), stream.Watchdog{
			Name: "slow", Stream: "board", After: "created", Expect: []string{"completed"}, Key: "title",
			Within: time.Minute,
		}))(t)
		id := b.create(draft("hunter2", ""))
		time.Sleep(time.Hour)
		must(b.Watchdogs.Expire(t.Context()))(t)
		b.removeAndWantGone(id)
		b.wantCleared(
			"Cleared by Andon (what it waited for was removed): a notice about something that has been removed")
	})
}

func TestARestoreThatKeepsAWatchdogRemovedClearsIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ctx := t.Context()
		must(b.Watchdogs.Create(ctx, stream.Watchdog{
			Name: "beat", Stream: "jobs", After: "done", Expect: []string{"done"}, Within: time.Minute,
		}))(t)
		time.Sleep(time.Hour)
		must(b.Watchdogs.Expire(ctx))(t)
		live, backup := must(read(ctx, b.Store, (*view).path))(t), filepath.Join(t.TempDir(), "andon.db")
		must(Backup(ctx, live, backup))(t)
		must(0, b.Watchdogs.Remove(ctx, "beat", nil))(t)

		must(PrepareRestore(ctx, backup, RestoreOptions{Copies: []Copy{{Path: live, At: time.Now()}}}))(t)
		restored := must(Open(ctx, backup, b.Policy()))(t)
		defer func() { _ = restored.Close() }()
		board{restored, t}.wantCleared("Cleared by restore (removed): The watchdog beat has expired")
	})
}
