package store

import (
	"testing"
	"time"

	"andon/internal/task"
)

func TestACardsNewTimeHoldsEveryStepThatHasNoTimeStillToCome(t *testing.T) {
	b := newBoard(t)
	card := must(b.Tasks.Create(t.Context(), "admin", withSteps(draft("Card", "shell"), "early", "past", "own")))(t).ID
	steps := b.stepIDs(card)
	schedule := func(id task.ID, at time.Time) {
		must(b.Tasks.Apply(t.Context(), id, "admin", task.StartAt(at, "")))(t)
	}
	inHours := func(n time.Duration) time.Time { return time.Now().Add(n * time.Hour).Truncate(time.Second) }
	ownTime, newTime := inHours(2), inHours(3)
	schedule(card, inHours(1))
	schedule(steps["early"], time.Time{})
	schedule(steps["past"], inHours(-1))
	schedule(steps["own"], ownTime)
	schedule(card, newTime)
	for name, want := range map[string]time.Time{"early": newTime, "past": newTime, "own": ownTime} {
		if got := must(b.Tasks.Get(t.Context(), steps[name]))(t).ScheduledAt; !got.Equal(want) {
			t.Errorf("the step %s starts at %v, want %v", name, got, want)
		}
	}
}
