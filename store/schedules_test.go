package store

import (
	"testing"
	"time"

	"andon/internal/task"
)

// setSchedule sets a policy with one schedule, which is due at each multiple of period, or with none for 0.
func (b board) setSchedule(period time.Duration) {
	policy := testPolicy()
	if period > 0 {
		policy.Schedules = map[string]task.Schedule{"job": {
			Cron: period.String(), Zone: time.UTC,
			Card: task.Draft{Settings: task.Settings{Title: "Back up", Assignee: "shell"}},
			Next: func(after time.Time) time.Time { return after.Truncate(period).Add(period) },
		}}
	}
	b.SetPolicy(policy)
}

// tickAfter lets time pass, and checks how many cards there are after the next tick.
func (b board) tickAfter(wait time.Duration, cards int) time.Time {
	b.t.Helper()
	time.Sleep(wait)
	next := must(b.Schedules.Tick(b.t.Context()))(b.t)
	filter := EventFilter{Kinds: []string{string(task.EventCreated)}}
	created := must(b.Events.List(b.t.Context(), filter, 0, 100))(b.t)
	if len(created) != cards {
		b.t.Fatalf("there are %d cards, want %d", len(created), cards)
	}
	return next
}

func TestAScheduleCreatesOneCardForAllTheTimesThatItMissed(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(time.Hour)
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
		card := b.get(status.LastCard.ID)
		if card.CreatedBy != "schedule:job" || card.Title != "Back up" || card.Status != task.Ready {
			t.Errorf("its card is %+v", card)
		}
	})
}

func TestAScheduleSkipsWhileItsLastCardIsUnfinished(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(time.Hour)
		b.tickAfter(0, 0)
		b.tickAfter(time.Hour, 1)
		b.tickAfter(time.Hour, 1)
		run := b.claim()[0].Run
		b.tickAfter(5*time.Hour, 1)
		b.wantSystemEvents("schedule/skipped", "attention/raised", "schedule/skipped")
		b.finish(run, 0, "")
		b.tickAfter(0, 1) // A skipped time is not made up for.
		b.tickAfter(time.Hour, 2)
	})
}

func TestAReloadedScheduleCreatesNoCardsForThePast(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(24 * time.Hour)
		b.tickAfter(0, 0)
		time.Sleep(90 * time.Minute)
		b.setSchedule(time.Hour)
		shown := must(b.Schedules.List(t.Context()))(t)[0].NextAt
		next := b.tickAfter(0, 0)
		if time.Until(next) != 30*time.Minute || !shown.Equal(next) {
			t.Errorf("it is next due at %v, and showed %v", next, shown)
		}

		b.setSchedule(0)
		next = b.tickAfter(0, 0)
		if !next.IsZero() {
			t.Errorf("with no schedule, one is due at %v", next)
		}
		time.Sleep(9 * time.Hour)
		b.setSchedule(time.Hour)
		b.tickAfter(0, 0)

		time.Sleep(time.Hour)
		b.setSchedule(time.Hour) // Reloading an unchanged schedule loses nothing.
		b.tickAfter(0, 1)
	})
}
