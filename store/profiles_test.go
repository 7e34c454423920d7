package store

import (
	"slices"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
)

func (b board) applyToProfile(profile string, action task.GuardAction) GuardResult {
	b.t.Helper()
	if profile == task.WholeBoard {
		return must(b.Profiles.ApplyToBoard(b.t.Context(), "admin", action))(b.t)
	}
	return must(b.Profiles.Apply(b.t.Context(), profile, "admin", action))(b.t)
}

func TestAHeldProfileWakesTheDispatcherAndThenTriesAnotherCardAlone(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		large := b.create(draft("large", "agent"))
		b.finish(b.wantClaims(large)[0], 75, "slow down")
		rest := b.createMany(2, draft("small", "agent"))
		b.finish(b.wantClaims(b.create(draft("elsewhere", "shell")))[0], 0, "")

		until := b.wantWait(rest[0], task.WaitProfileHeld).Until
		wake := must(b.Runs.Claim(t.Context()))(t).WakeAt
		if !wake.Equal(until) || !until.After(time.Now()) {
			t.Fatalf("the hold ends at %v, and the dispatcher wakes at %v", until, wake)
		}
		time.Sleep(time.Until(until))
		tried := b.wantClaims(rest[0])[0]
		b.wantWait(large, task.WaitProfileFull)
		b.finish(tried, 0, "")
		b.wantClaims(large, rest[1])
		b.wantSystemEvents("profile/held")
	})
}

func TestCardsThatAllHitTheLimitTakeTurns(t *testing.T) {
	withFakeClock(t, func(_ *testing.T, b board) {
		first := b.create(draft("first", "agent"))
		b.finish(b.wantClaims(first)[0], 75, "")
		ids := append(b.createMany(2, draft("next", "agent")), first)
		for _, id := range slices.Repeat(ids, 2) {
			time.Sleep(time.Hour)
			b.finish(b.wantClaims(id)[0], 75, "")
		}
	})
}

func TestTheFirstCardAfterAResumeRunsAloneForAMinute(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		first := b.create(draft("first", "agent"))
		b.finish(b.wantClaims(first)[0], 78, "bad key")
		rest := b.createMany(2, draft("next", "agent"))
		b.wantClaims()
		b.applyToProfile("AGENT", task.Resume)
		b.wantClaims(first)
		wait := time.Until(must(b.Runs.Claim(t.Context()))(t).WakeAt)
		if wait != time.Minute {
			t.Fatalf("the dispatcher wakes in %v", wait)
		}
		time.Sleep(wait)
		b.wantClaims(rest...)
		b.wantSystemEvents("profile/halted", "attention/raised", "profile/resumed", "attention/cleared")
	})
}

func TestAPauseStopsOnlyNewRunsAndAppendsOneEvent(t *testing.T) {
	withFakeClock(t, func(_ *testing.T, b board) {
		running := b.wantClaims(b.create(draft("running", "agent")))[0]
		agent := b.create(draft("a", "agent"))
		shell := b.create(draft("s", "shell"))
		for range 2 {
			b.applyToProfile("agent", task.Pause)
			b.applyToProfile(task.WholeBoard, task.Pause)
		}
		b.finish(running, 0, "")
		b.wantStatus(running.TaskID, task.Done)
		b.wantClaims()
		b.wantWait(shell, task.WaitBoardPaused)

		b.applyToProfile(task.WholeBoard, task.Resume)
		b.wantClaims(shell)
		b.wantWait(agent, task.WaitProfilePaused)
		b.applyToProfile("agent", task.Resume)
		b.applyToProfile("agent", task.Resume)
		b.wantClaims(agent)
		b.wantSystemEvents("profile/paused", "board/paused", "board/resumed", "profile/resumed")
	})
}

func TestAHaltedProfileCanBeResumedAfterItHasLeftTheConfiguration(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.finish(b.wantClaims(b.create(draft("card", "agent")))[0], 78, "bad key")
		b.SetPolicy(testPolicy())
		s := b.applyToProfile("agent", task.Resume)
		if !s.Changed || s.State != task.Active {
			t.Errorf("its status is %+v", s)
		}
		for _, name := range []string{"agent", task.WholeBoard} {
			if _, err := b.Profiles.Apply(t.Context(), name, "admin", task.Pause); fault.CodeOf(err) != fault.NotFound {
				t.Errorf("pausing %s gives %v", name, err)
			}
		}
	})
}
