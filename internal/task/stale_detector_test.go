package task

import (
	"testing"
	"time"
)

func TestARunIsStaleOnlyIfItIsOldAndWasSilentWhileWatched(t *testing.T) {
	type step struct {
		awake, wall time.Duration // How far each clock advances.
		paused      bool          // The server makes no check during the step.
		excused     bool
		heartbeat   bool
		stale       bool
	}
	const h, m = time.Hour, time.Minute
	for name, c := range map[string]struct {
		run   Run
		age   time.Duration // The run's age when the detector starts to watch it.
		steps []step
	}{
		"silent from the start": {Run{}, 0, []step{
			{awake: 3 * h, wall: 3 * h},
			{awake: h, wall: h, stale: true},
		}},
		"old, with a heartbeat": {Run{}, 0, []step{
			{awake: 5 * h, wall: 5 * h, heartbeat: true},
			{awake: 59 * m, wall: 59 * m},
			{awake: m, wall: m, stale: true},
		}},
		"after a restart": {Run{}, 9 * h, []step{
			{awake: m, wall: m},
			{awake: h, wall: h, stale: true},
		}},
		"the clock jumps": {Run{}, 0, []step{
			{awake: m, wall: 11 * h},
			{awake: 2 * h, wall: 2 * h},
		}},
		"the machine sleeps": {Run{}, 5 * h, []step{
			{awake: 50 * m, wall: 50 * m},
			{awake: m, wall: 8 * h},
			{awake: 50 * m, wall: 50 * m},
			{awake: 10 * m, wall: 10 * m, stale: true},
		}},
		"the server is paused": {Run{}, 5 * h, []step{
			{awake: 50 * m, wall: 50 * m},
			{awake: 2 * h, wall: 2 * h, paused: true},
			{awake: 59 * m, wall: 59 * m},
			{awake: m, wall: m, stale: true},
		}},
		"Andon holds the worker up": {Run{}, 5 * h, []step{
			{awake: 2 * h, wall: 2 * h, excused: true},
			{awake: 59 * m, wall: 59 * m},
			{awake: m, wall: m, stale: true},
		}},
		"a script with a limit": {Run{Completion: CompleteByExit, MaxRuntime: 24 * h}, 0, []step{
			{awake: 9 * h, wall: 9 * h},
		}},
		"an agent with a limit": {Run{Completion: CompleteByTools, MaxRuntime: 24 * h}, 0, []step{
			{awake: 9 * h, wall: 9 * h, stale: true},
		}},
		"a script with no limit": {Run{Completion: CompleteByExit}, 0, []step{
			{awake: 9 * h, wall: 9 * h, stale: true},
		}},
		"a worker with a verdict": {Run{Verdict: Completed}, 0, []step{
			{awake: 9 * h, wall: 9 * h},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			run := c.run
			now := ClockReading{Wall: epoch}
			run.StartedAt = epoch.Add(-c.age)
			detector := NewStaleDetector(run, now)
			for i, s := range c.steps {
				policy := DefaultPolicy()
				now.Wall = now.Wall.Add(s.wall - s.awake)
				interval := policy.RunPollInterval()
				if s.paused {
					interval = s.awake
				}
				var stale bool
				for range s.awake / interval {
					now = ClockReading{now.Wall.Add(interval), now.Monotonic + interval}
					if s.heartbeat {
						run.HeartbeatAt = now.Wall
					}
					if s.excused {
						detector.Excuse(now)
					}
					stale = detector.Observe(run, policy, now)
				}
				if stale != s.stale {
					t.Fatalf("at step %d stale is %v", i, stale)
				}
			}
		})
	}
}

func TestAStaleTimeoutOfZeroDisablesTheDetector(t *testing.T) {
	p := DefaultPolicy()
	p.StaleTimeout = 0
	run := Run{StartedAt: epoch}
	detector := NewStaleDetector(run, ClockReading{Wall: epoch})
	for age := time.Duration(0); age < 9*time.Hour; age += p.RunPollInterval() {
		if detector.Observe(run, p, ClockReading{epoch.Add(age), age}) {
			t.Fatal("the run went stale")
		}
	}
}
