package store

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"andon/internal/task"
)

func TestClaimsGoByPriorityThenAgeAndSkipCardsThatCannotRun(t *testing.T) {
	b := newBoard(t)
	tomorrow := time.Now().Add(24 * time.Hour).Truncate(time.Second)
	for _, s := range []task.Settings{
		{Title: "old", Assignee: "shell"},
		{Title: "newer", Assignee: "shell"},
		{Title: "newest", Assignee: "shell"},
		{Title: "urgent", Assignee: "shell", Priority: 1},
		{Title: "one a", Assignee: "one", Priority: 5},
		{Title: "one b", Assignee: "one", Priority: 5},
		{Title: "nobody's", Priority: 9},
		{Title: "tomorrow", Assignee: "shell", Priority: 9, ScheduledAt: tomorrow},
	} {
		b.create(task.Draft{Settings: s})
	}
	claims := must(b.Runs.Claim(t.Context()))(t)
	var order []string
	for _, c := range claims.Runs {
		order = append(order, c.Task.Title)
	}
	if !slices.Equal(order, []string{"one a", "urgent", "old", "newer"}) || !claims.WakeAt.Equal(tomorrow) {
		t.Errorf("claimed %q, and wakes at %v", order, claims.WakeAt)
	}
	reasons := map[string]task.WaitReason{}
	for _, c := range must(b.Tasks.List(t.Context(), TaskFilter{Status: task.Ready}, 0, 10))(t) {
		reasons[c.Title] = c.Waiting.Reason
	}
	want := map[string]task.WaitReason{
		"newest":   task.WaitBoardFull,
		"one b":    task.WaitProfileFull,
		"nobody's": task.WaitUnassigned,
		"tomorrow": task.WaitScheduled,
	}
	if !reflect.DeepEqual(reasons, want) {
		t.Errorf("the rest wait for %v", reasons)
	}
}

func TestACardIsNotClaimedUntilItsLastRunHasClosed(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("x", "shell"))
	first := b.claim()[0]
	b.apply(id, task.Block("stop", ""))
	why := b.apply(id, task.Unblock("")).Waiting
	if why.Reason != task.WaitPreviousRun || len(b.claim()) > 0 {
		t.Fatalf("it waits for %+v", why)
	}
	if _, err := b.Runs.ByToken(t.Context(), first.Token); !errors.Is(err, task.ErrRunOver) {
		t.Errorf("the stopped run's token gives %v", err)
	}
	b.finish(first.Run, 0, "")
	second := b.claim()[0]
	late := task.ByWorker(task.ReportComplete(task.Handoff{Summary: "late"}))
	if _, err := b.Runs.Apply(t.Context(), first.Run, late); !errors.Is(err, task.ErrRunOver) {
		t.Errorf("the first run's completion during the second gives %v", err)
	}
	if run := must(b.Runs.ByToken(t.Context(), second.Token))(t); run.Attempt != 2 || run.Verdict != "" {
		t.Errorf("the second run is %+v", run)
	}
}

func TestACardWakesAtTheTimeItWasLastGiven(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		id := b.create(draft("card", "shell"))
		schedule := func(at time.Time) {
			b.apply(id, task.Edit(func(s *task.Settings) error {
				s.ScheduledAt = at
				return nil
			}))
		}
		wantWake := func(want time.Time) {
			t.Helper()
			claims := must(b.Runs.Claim(t.Context()))(t)
			if len(claims.Runs) > 0 || !claims.WakeAt.Equal(want) {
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
