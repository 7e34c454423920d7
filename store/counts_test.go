package store

import (
	"testing"
	"time"
)

func TestAScheduledCardIsReadyOnlyFromItsTime(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		wantReadySince := func(want time.Time) {
			t.Helper()
			if got := must(b.Tasks.Stats(t.Context()))(t).ReadySince; !got.Equal(want) {
				t.Errorf("the oldest card has been ready since %v, want %v", got, want)
			}
		}
		start := time.Now()
		for _, delay := range []time.Duration{24 * time.Hour, time.Hour} {
			scheduled := draft("Later", "")
			scheduled.ScheduledAt = start.Add(delay)
			b.create(scheduled)
		}
		wantReadySince(time.Time{})

		time.Sleep(2 * time.Hour)
		wantReadySince(start.Add(time.Hour))
		b.create(draft("Now", ""))
		wantReadySince(start.Add(time.Hour))
	})
	withFakeClock(t, func(t *testing.T, b board) {
		start := time.Now()
		overdue := draft("Overdue", "")
		overdue.ScheduledAt = start.Add(-time.Hour)
		b.create(overdue)
		if got := must(b.Tasks.Stats(t.Context()))(t).ReadySince; !got.Equal(start) {
			t.Errorf("a card that was created after its time has been ready since %v", got)
		}
	})
}
