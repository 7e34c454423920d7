package store

import (
	"testing"
	"time"

	"andon/internal/task"
)

// schedule reloads with one schedule, which is due at each multiple of a period, or with none for 0.
func (b board) schedule(period time.Duration) {
	policy := testPolicy()
	if period > 0 {
		policy.Schedules = map[string]task.Schedule{"job": {
			Cron: period.String(), Zone: time.UTC, Card: task.Settings{Title: "Back up", Assignee: "shell"},
			Next: func(after time.Time) time.Time { return after.Truncate(period).Add(period) },
		}}
	}
	b.SetPolicy(policy)
}

// tickAfter lets time pass, and checks how many cards there are once the schedules have been looked at.
func (b board) tickAfter(wait time.Duration, cards int) (next time.Time) {
	b.t.Helper()
	time.Sleep(wait)
	next = must(b.Schedules.Tick(b.t.Context()))(b.t)
	if made := must(b.Events.List(b.t.Context(), EventFilter{Kinds: []string{string(task.EventCreated)}}, 0, 100))(b.t); len(made) != cards {
		b.t.Fatalf("there are %d cards, want %d", len(made), cards)
	}
	return next
}

func TestAScheduleMakesOneCardForAllTheTimesThatItMissed(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.schedule(time.Hour)
		b.tickAfter(0, 0)
		b.tickAfter(time.Hour-time.Millisecond, 0)
		b.tickAfter(time.Millisecond, 1)
		b.finish(b.claim()[0].Run, 0, "")
		b.tickAfter(0, 1)

		next := b.tickAfter(50*time.Hour+20*time.Minute, 2)
		b.tickAfter(0, 2)
		b.wantSystemEvents()
		status := must(b.Schedules.List(t.Context()))(t)[0]
		if time.Until(next) != 40*time.Minute || !status.NextAt.Equal(next) || !status.LastAt.Equal(time.Now()) {
			t.Errorf("it is next due at %v, and shows %+v", next, status.ScheduleState)
		}
		if card := b.get(status.LastCard.ID); card.CreatedBy != "schedule:job" || card.Title != "Back up" || card.Status != task.Ready {
			t.Errorf("its card is %+v", card)
		}
	})
}

func TestAScheduleSkipsWhileItsLastCardIsUnfinished(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.schedule(time.Hour)
		b.tickAfter(0, 0)
		b.tickAfter(time.Hour, 1)
		b.tickAfter(time.Hour, 1)
		run := b.claim()[0].Run
		b.tickAfter(5*time.Hour, 1)
		b.wantSystemEvents("schedule/skipped", "schedule/skipped")
		b.finish(run, 0, "")
		b.tickAfter(0, 1) // a skipped time is not made up for
		b.tickAfter(time.Hour, 2)
	})
}

func TestAReloadedScheduleOwesNothingForThePast(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.schedule(24 * time.Hour)
		b.tickAfter(0, 0)
		time.Sleep(90 * time.Minute)
		b.schedule(time.Hour)
		shown := must(b.Schedules.List(t.Context()))(t)[0].NextAt
		if next := b.tickAfter(0, 0); time.Until(next) != 30*time.Minute || !shown.Equal(next) {
			t.Errorf("it is next due at %v, and showed %v", next, shown)
		}

		b.schedule(0)
		if next := b.tickAfter(0, 0); !next.IsZero() {
			t.Errorf("with no schedule, one is due at %v", next)
		}
		time.Sleep(9 * time.Hour)
		b.schedule(time.Hour)
		b.tickAfter(0, 0)

		time.Sleep(time.Hour)
		b.schedule(time.Hour) // an unchanged one loses nothing
		b.tickAfter(0, 1)
	})
}
