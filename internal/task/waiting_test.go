package task

import (
	"strings"
	"testing"
	"time"
)

func TestWhyACardWaits(t *testing.T) {
	later := epoch.Add(time.Hour)
	for name, c := range map[string]struct {
		change func(*Task, *Policy)
		load   Load
		reason WaitReason
		words  string
		until  time.Time
	}{
		"nothing":     {func(*Task, *Policy) {}, busy("shell", 3), "", "", never},
		"parents":     {func(t *Task, _ *Policy) { t.Status, t.OpenParents = Todo, 3 }, Load{}, WaitParents, "“Old” (t_0000000a), which was archived unfinished, and 2 more parents", never},
		"unassigned":  {func(t *Task, _ *Policy) { t.Assignee, t.ScheduledAt = "", later }, Load{}, WaitUnassigned, "assignee", never},
		"default":     {func(t *Task, p *Policy) { t.Assignee, p.DefaultAssignee = "", "shell" }, Load{}, "", "", never},
		"scheduled":   {func(t *Task, _ *Policy) { t.ScheduledAt = later }, Load{}, WaitScheduled, "scheduled", later},
		"due":         {func(t *Task, _ *Policy) { t.ScheduledAt, t.RetryAt = epoch, epoch }, Load{}, "", "", never},
		"backoff":     {func(t *Task, _ *Policy) { t.Failures, t.RetryAt = 1, later }, Load{}, WaitBackoff, "attempt 2 of 2", later},
		"last worker": {func(t *Task, _ *Policy) { t.OpenRun = 7 }, Load{}, WaitPreviousRun, "last worker", never},
		"board":       {func(*Task, *Policy) {}, busy("shell", 4), WaitBoardFull, "4 of 4", never},
		"any profile": {func(_ *Task, p *Policy) { p.MaxPerProfile = 2 }, busy("agent", 2), WaitProfileFull, "2 cards at a time", never},
		"own cap": {func(_ *Task, p *Policy) {
			p.MaxPerProfile, p.Profiles["agent"] = 3, Profile{MaxInProgress: 1}
		}, busy("agent", 1), WaitProfileFull, "1 card at a time", never},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLife(t, Draft{})
			c.change(&l.Task, l.Policy)
			var got Waiting
			if why := l.Policy.WhyWaiting(l.Task, Ref{"t_0000000a", "Old", Archived}, c.load, epoch); why != nil {
				got = *why
			}
			if got.Reason != c.reason || !strings.Contains(got.Detail, c.words) || !got.Until.Equal(c.until) {
				t.Errorf("got %+v", got)
			}
			if claimed := l.try(Claim(c.load, 1, "")) == nil; claimed != (c.reason == "") {
				t.Errorf("claimed is %v, though it waits for %q", claimed, c.reason)
			}
		})
	}
}

func TestStaleNeedsBothAgeAndSilenceThatCouldHaveBeenHeard(t *testing.T) {
	type step struct {
		awake, wall time.Duration // how much each clock moves
		heartbeat   bool
		stale       bool
	}
	const h, m = time.Hour, time.Minute
	for name, c := range map[string]struct {
		run   Run
		age   time.Duration // when the watch begins
		steps []step
	}{
		"silent from the start":   {Run{}, 0, []step{{3 * h, 3 * h, false, false}, {h, h, false, true}}},
		"old but heard":           {Run{}, 0, []step{{5 * h, 5 * h, true, false}, {59 * m, 59 * m, false, false}, {m, m, false, true}}},
		"after a restart":         {Run{}, 9 * h, []step{{m, m, false, false}, {h, h, false, true}}},
		"the clock jumps":         {Run{}, 0, []step{{m, 11 * h, false, false}, {2 * h, 2 * h, false, false}}},
		"the machine sleeps":      {Run{}, 5 * h, []step{{50 * m, 50 * m, false, false}, {m, 8 * h, false, false}, {50 * m, 50 * m, false, false}, {10 * m, 10 * m, false, true}}},
		"a script with a limit":   {Run{Completion: ByExit, MaxRuntime: 24 * h}, 0, []step{{9 * h, 9 * h, false, false}}},
		"an agent with a limit":   {Run{Completion: ByTools, MaxRuntime: 24 * h}, 0, []step{{9 * h, 9 * h, false, true}}},
		"a script with no limit":  {Run{Completion: ByExit}, 0, []step{{9 * h, 9 * h, false, true}}},
		"a worker with a verdict": {Run{Verdict: Completed}, 0, []step{{9 * h, 9 * h, false, false}}},
	} {
		t.Run(name, func(t *testing.T) {
			run, now := c.run, ClockReading{Wall: epoch}
			run.StartedAt = epoch.Add(-c.age)
			vigil := NewStaleDetector(run, now)
			for i, s := range c.steps {
				if now = (ClockReading{now.Wall.Add(s.wall), now.Awake + s.awake}); s.heartbeat {
					run.HeartbeatAt = now.Wall
				}
				if got := vigil.Stale(run, DefaultPolicy(), now); got != s.stale {
					t.Fatalf("at step %d stale is %v", i, got)
				}
			}
		})
	}
}

func TestAStaleTimeoutOfZeroTurnsItOff(t *testing.T) {
	p, run := DefaultPolicy(), Run{StartedAt: epoch}
	p.StaleTimeout = 0
	if NewStaleDetector(run, ClockReading{Wall: epoch}).Stale(run, p, ClockReading{epoch.Add(99 * time.Hour), 99 * time.Hour}) {
		t.Error("the run went stale")
	}
}

func TestAPauseDoesNotHideAHalt(t *testing.T) {
	load := Load{Guards: map[string]Guard{"agent": {PausedBy: "ann", Halt: BadCredentials}}}
	const want = "paused by ann, and also halted, as its credentials or its billing failed"
	if why := testPolicy().WhyProfileWaits("agent", load, epoch); why.Reason != WaitProfilePaused || why.Detail != "agent was "+want {
		t.Errorf("its cards wait for %+v", why)
	}
	if got := testPolicy().ProfileStatus("agent", load, epoch).Reason; got != want {
		t.Errorf("its reason is %q", got)
	}
}
