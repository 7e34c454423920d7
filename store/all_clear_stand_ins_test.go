package store

import (
	"testing"
	"time"

	"andon/internal/health"
	"andon/internal/task"
)

func TestAnArchivedChainClearsOnlyWhenNoCardWaitsAtItsEnd(t *testing.T) {
	b := newBoard(t)
	first := b.create(draft("First", ""))
	second := b.create(draft("Second", "", first))
	third := b.create(draft("Third", "", second))
	last := b.create(draft("Last", "", third))
	for _, id := range []task.ID{first, second, third} {
		b.apply(id, task.Archive)
	}
	b.wantCleared()
	b.apply(last, task.Archive)
	b.wantRaised(health.Abandoned)
	b.wantCleared("Cleared by admin (no card waits for it now): “First” was archived unfinished")
}

func (b board) steerSchedule(verb task.ScheduleVerb) {
	b.t.Helper()
	name := must(b.Schedules.List(b.t.Context()))(b.t)[0].Name
	must(b.Schedules.Apply(b.t.Context(), name, "ops", task.ScheduleRequest{Verb: verb}))(b.t)
}

func TestAPauseIsNotTheLastWordOnAScheduleThatStillFails(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(time.Hour)
		b.tickAfter(0, 0)
		for night, failure := range []string{"no disk", "no route"} {
			b.tickAfter(time.Hour, night+1)
			b.failAll(failure)
		}
		b.steerSchedule(task.SchedulePause)
		b.steerSchedule(task.ScheduleResume)
		b.steerSchedule(task.SchedulePause)
		title := b.wantRaised(health.Cause)[0].Title
		b.wantCleared() // The second card is still blocked.

		b.apply(must(b.Schedules.List(t.Context()))(t)[0].LastCard.ID, task.Archive)
		b.wantCleared("Cleared by admin (the schedule's card was archived): " + title)
		b.steerSchedule(task.ScheduleResume)
		b.wantRaised(health.Cause, health.Schedule)
	})
}

func TestWhoeverReloadsWithoutAFailingScheduleHasClearedIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(time.Hour)
		b.tickAfter(0, 0)
		for night := 1; night <= 2; night++ {
			b.tickAfter(time.Hour, night)
			b.failAll("no disk")
		}
		b.apply(must(b.Schedules.List(t.Context()))(t)[0].LastCard.ID, task.Archive)
		policy := testPolicy()
		policy.ChangedBy = "ops"
		b.SetPolicy(policy)
		must(b.Schedules.Tick(t.Context()))(t)
		b.wantCleared("Cleared by ops (the schedule was removed): " + b.wantRaised(health.Cause)[0].Title)
	})
}
