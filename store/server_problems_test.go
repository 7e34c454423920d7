package store

import (
	"testing"
	"time"

	"andon/internal/health"
)

func TestAProblemOfTheServerRaisesOneNoticeUntilItIsOver(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		report := func(evidence string) {
			if err := b.SetServerProblem(t.Context(), health.Backups, evidence); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Minute)
		}
		began := time.Now()
		report("no room")
		report("no room")
		report("not a directory")
		if item := b.onlyItem(); item.Evidence != "not a directory" || !item.Since.Equal(began) {
			t.Errorf("the item is %+v", item)
		}
		b.wantRaised(health.Backups)

		report("")
		b.wantNoItems()
		report("no room")
		b.wantRaised(health.Backups, health.Backups)
	})
}
