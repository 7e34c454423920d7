package store

import (
	"path/filepath"
	"testing"
	"time"

	"andon/internal/task"
)

// restore returns a board that was restored from a backup of this one.
func (b board) restore() board {
	b.t.Helper()
	ctx := b.t.Context()
	path := filepath.Join(b.t.TempDir(), "andon.db")
	must(Backup(ctx, must(read(ctx, b.Store, (*view).path))(b.t), path))(b.t)
	must(PrepareRestore(ctx, path, RestoreOptions{}))(b.t)
	restored := must(Open(ctx, path, b.Policy()))(b.t)
	b.t.Cleanup(func() { _ = restored.Close() })
	return board{restored, b.t}
}

func TestAnAtMostOnceScheduleIsBlockedOnlyForATimeBeforeTheRestore(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(time.Hour)
		schedule := b.Policy().Schedules["job"]
		schedule.Card.AtMostOnce = true
		b.Policy().Schedules["job"] = schedule
		b.tickAfter(0, 0)
		time.Sleep(90 * time.Minute)

		b = b.restore()
		lastCard := func() task.ID { return must(b.Schedules.List(t.Context()))(t)[0].LastCard.ID }
		b.tickAfter(time.Minute, 1)
		b.wantStatus(lastCard(), task.Blocked)
		b.apply(lastCard(), task.Archive)
		b.tickAfter(time.Hour, 2)
		b.wantStatus(lastCard(), task.Ready)
	})
}

func TestARestoreWarnsOnAnAtMostOnceCardThatAlreadyAsksAQuestion(t *testing.T) {
	b := newBoard(t)
	id := b.create(task.Draft{Settings: task.Settings{Title: "Pay", AtMostOnce: true}})
	b.apply(id, task.Block("Which account?", task.NeedsInput))
	card := must(b.restore().Tasks.History(t.Context(), id))(t)
	if !card.Block.NeedsAnswer() || len(card.Comments) != 1 || card.Comments[0].Body != task.MayHaveRun {
		t.Errorf("the card has the block %+v, and the comments %v", card.Block, card.Comments)
	}
}
