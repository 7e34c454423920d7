package store

import (
	"errors"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
)

func TestAWriteErrorClearsWhileOnlyIdleClaimsRun(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.writer.failure.Store(new(errors.New("the disk was full")))
		for range 30 {
			b.wantClaims()
			time.Sleep(100 * time.Millisecond)
		}
		if trouble := b.WriteError(); trouble != "" {
			t.Errorf("the store still says %q", trouble)
		}
	})
}

func TestASmallWriteThatStillFitsDoesNotClearTheWriteError(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		id := b.create(draft("kept", ""))
		// SQLite raises the limit to the current size, so the file cannot grow.
		must(b.writer.conn.ExecContext(t.Context(), `PRAGMA max_page_count = 1`))(t)
		big := task.Draft{Settings: task.Settings{Title: "big", Body: strings.Repeat("x ", 100_000)}}
		if _, err := b.Tasks.Create(t.Context(), "admin", big); fault.CodeOf(err) != fault.Unavailable {
			t.Fatalf("a write to a full database gives %v", err)
		}
		b.apply(id, task.AddComment("hm"))
		if !strings.Contains(b.WriteError(), "full") {
			t.Errorf("the store says %q", b.WriteError())
		}
	})
}
