package store

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
)

// withFakeClock runs a test on a board whose clock jumps ahead whenever the test sleeps.
// Its profile "agent" has a shared breaker.
func withFakeClock(t *testing.T, test func(*testing.T, board)) {
	synctest.Test(t, func(t *testing.T) {
		b, policy := newBoard(t), testPolicy()
		policy.Profiles["agent"] = task.Profile{Completion: task.ByExit, SharedBreaker: true}
		policy.ServerURL = "http://andon.test"
		b.SetPolicy(policy)
		b.skipSyncs()
		test(t, b)
	})
}

// skipSyncs is for tests of many writes that do not outlive their process.
func (b board) skipSyncs() {
	must(b.writer.conn.ExecContext(b.t.Context(), `PRAGMA synchronous = OFF`))(b.t)
}

func (b board) createMany(n int, d task.Draft) (ids []task.ID) {
	b.t.Helper()
	for range n {
		ids = append(ids, b.create(d))
	}
	return ids
}

// wantClaims makes a pass, which must start just these cards.
func (b board) wantClaims(want ...task.ID) (runs []task.Run) {
	b.t.Helper()
	var got []task.ID
	for _, claim := range b.claim() {
		got, runs = append(got, claim.Task.ID), append(runs, claim.Run)
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("claimed %v, want %v", got, want)
	}
	return runs
}

func (b board) wantWait(id task.ID, want task.WaitReason) task.Waiting {
	b.t.Helper()
	why := b.get(id).Waiting
	if why == nil || why.Reason != want {
		b.t.Fatalf("%s waits for %+v, want %s", id, why, want)
	}
	return *why
}

func (b board) applyToProfile(profile string, action task.GuardAction) GuardResult {
	b.t.Helper()
	if profile == task.WholeBoard {
		return must(b.Profiles.ApplyToBoard(b.t.Context(), "admin", action))(b.t)
	}
	return must(b.Profiles.Apply(b.t.Context(), profile, "admin", action))(b.t)
}

func (b board) wantSystemEvents(want ...string) {
	b.t.Helper()
	var got []string
	for _, e := range must(b.Events.List(b.t.Context(), EventFilter{Stream: "system"}, 0, 100))(b.t) {
		got = append(got, e.Kind)
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("the system stream has %v, want %v", got, want)
	}
}

func TestAHeldProfileWakesTheDispatcherAndThenTriesAnotherCardAlone(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		large := b.create(draft("large", "agent"))
		b.finish(b.wantClaims(large)[0], 75, "slow down")
		rest := b.createMany(2, draft("small", "agent"))
		b.finish(b.wantClaims(b.create(draft("elsewhere", "shell")))[0], 0, "")

		until := b.wantWait(rest[0], task.WaitProfileHeld).Until
		if wake := must(b.Runs.Claim(t.Context()))(t).WakeAt; !wake.Equal(until) || !until.After(time.Now()) {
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

func TestAQuietCardHasItsProfileToItselfForAMinute(t *testing.T) {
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
		b.wantSystemEvents("profile/halted", "attention/raised", "profile/resumed")
	})
}

func TestAPauseStopsOnlyNewRunsAndIsToldOnce(t *testing.T) {
	withFakeClock(t, func(_ *testing.T, b board) {
		running := b.wantClaims(b.create(draft("running", "agent")))[0]
		agent, shell := b.create(draft("a", "agent")), b.create(draft("s", "shell"))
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
		if s := b.applyToProfile("agent", task.Resume); !s.Changed || s.State != task.Active {
			t.Errorf("it stands as %+v", s)
		}
		for _, name := range []string{"agent", task.WholeBoard} {
			if _, err := b.Profiles.Apply(t.Context(), name, "admin", task.Pause); fault.CodeOf(err) != fault.NotFound {
				t.Errorf("pausing %s gives %v", name, err)
			}
		}
	})
}

func TestACardWakesAtTheTimeItWasLastGiven(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		id := b.create(draft("card", "shell"))
		schedule := func(at time.Time) {
			b.apply(id, task.Edit(func(s *task.Settings) error { s.ScheduledAt = at; return nil }))
		}
		wantWake := func(want time.Time) {
			t.Helper()
			if claims := must(b.Runs.Claim(t.Context()))(t); len(claims.Runs) > 0 || !claims.WakeAt.Equal(want) {
				t.Fatalf("%d cards start and the next is due at %s, want %s", len(claims.Runs), claims.WakeAt, want)
			}
		}
		soon, later := now().Add(time.Hour), now().Add(2*time.Hour)
		schedule(later)
		wantWake(later)
		schedule(soon)
		wantWake(soon)
		b.apply(id, task.Block("not yet", ""))
		wantWake(time.Time{})
		b.apply(id, task.Unblock(""))
		wantWake(soon)
		schedule(time.Time{})
		b.wantClaims(id)
	})
}

func TestAPassThatStopsAtItsLimitWakesTheNext(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		policy := testPolicy()
		policy.MaxInProgress = 2 * maxClaims
		b.SetPolicy(policy)
		ids := b.createMany(maxClaims+3, draft("card", "shell"))
		changes := b.Listen(TopicCards)
		defer changes.Close()
		b.wantClaims(ids[:maxClaims]...)
		if len(changes.C) == 0 {
			t.Fatal("nothing wakes the dispatcher")
		}
		b.wantClaims(ids[maxClaims:]...)
	})
}
