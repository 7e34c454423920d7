package task

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

var (
	success  = exited(0, "fine")
	overrun  = exited(75, "slow down")
	rejected = exited(78, "bad key")
)

// crew drives the runs of many cards under one profile's guard.
type crew struct {
	t       *testing.T
	profile string
	policy  *Policy
	guard   Guard
	now     time.Time
	open    []*life
}

func newCrew(t *testing.T, shared bool) *crew {
	c := &crew{t: t, profile: "agent", policy: testPolicy(), guard: Guard{Profile: "agent"}, now: epoch}
	c.policy.Profiles["agent"] = Profile{Completion: ByExit, SharedBreaker: shared}
	return c
}

func (c *crew) load() Load {
	load := Load{Guards: map[string]Guard{c.profile: c.guard}}
	for _, l := range c.open {
		load.Slots = append(load.Slots, l.Run.Slot())
	}
	return load
}

// start waits out any hold, and claims the card with this number.
func (c *crew) start(n int) *life {
	c.t.Helper()
	if c.guard.HeldUntil.After(c.now) {
		c.now = c.guard.HeldUntil
	}
	l := newLife(c.t, Draft{})
	l.Task.ID, l.Policy, l.Now = ID(fmt.Sprintf("t_%08x", n)), c.policy, c.now
	c.open = append(c.open, l.do(Claim(c.load(), RunID(n), "marker")))
	return l
}

func (c *crew) apply(l *life, action Action) *life {
	c.t.Helper()
	l.Guard, l.Now, l.GuardEvents = c.guard, c.now, nil
	c.guard = l.do(action).Guard
	c.open = slices.DeleteFunc(c.open, func(l *life) bool { return l.Run == nil })
	return l
}

func (c *crew) run(n int, exit Exit) *life {
	c.t.Helper()
	return c.apply(c.start(n), Close(exit))
}

func (c *crew) wantGate(want WaitReason) {
	c.t.Helper()
	var got Waiting
	if why := c.policy.WhyProfileWaits(c.profile, c.load(), c.now); why != nil {
		got = *why
	}
	if got.Reason != want {
		c.t.Fatalf("its cards wait for %+v, want %q", got, want)
	}
}

func TestWhatHaltsAProfile(t *testing.T) {
	type run struct {
		card int
		exit Exit
	}
	each := func(exit Exit, cards ...int) (runs []run) {
		for _, card := range cards {
			runs = append(runs, run{card, exit})
		}
		return runs
	}
	four, holds := each(crash, 1, 2, 3, 4), slices.Repeat(each(overrun, 1), 14)
	for name, c := range map[string]struct {
		runs []run
		want HaltReason
	}{
		"bad credentials":          {each(rejected, 1), BadCredentials},
		"four cards":               {four, ""},
		"five cards":               {each(crash, 1, 2, 3, 4, 5), FuseBlown},
		"four cards, twice":        {slices.Concat(four, four), ""},
		"another cause between":    {slices.Concat(four, each(exited(1, "other"), 5), each(crash, 6)), ""},
		"a success between":        {slices.Concat(four, each(success, 5), each(crash, 6)), ""},
		"a lost run between":       {slices.Concat(four, each(Exit{Ending: KeeperLost}, 5), each(crash, 6)), FuseBlown},
		"five lost runs":           {each(Exit{Ending: KeeperLost}, 1, 2, 3, 4, 5), ""},
		"fourteen holds":           {holds, ""},
		"fifteen holds":            {slices.Concat(holds, each(overrun, 2)), QuotaSpent},
		"a success among holds":    {slices.Concat(holds, each(success, 2), holds), ""},
		"a quota in what it wrote": {each(exited(1, "429 quota exceeded, 401 unauthorized"), 1), ""},
	} {
		t.Run(name, func(t *testing.T) {
			shared, apart := newCrew(t, true), newCrew(t, false)
			var last *life
			for _, r := range c.runs {
				last = shared.run(r.card, r.exit)
				apart.run(r.card, r.exit)
				apart.wantGate("")
			}
			if told := slices.Contains(last.GuardEvents, ProfileHalted); shared.guard.Halt != c.want || told != (c.want != "") {
				t.Errorf("the halt is %q with the events %v, want %q", shared.guard.Halt, last.GuardEvents, c.want)
			}
		})
	}
}

func TestAHoldDoublesFromAMinuteToHalfAnHourAndChargesNothing(t *testing.T) {
	c := newCrew(t, true)
	for n, minutes := range []time.Duration{1, 2, 4, 8, 16, 30, 30} {
		l := c.run(n, overrun).wantStatus(Ready).wantEvents(EventKind(RateLimited), EventGuarded)
		if got := c.guard.HeldUntil.Sub(c.now); got != minutes*time.Minute || l.Task.Failures != 0 {
			t.Fatalf("hold %d lasts %v, with %d failures", n+1, got, l.Task.Failures)
		}
		c.wantGate(WaitProfileHeld)
	}
}

func TestAHoldLastsUntilTheNamedResetWithinReason(t *testing.T) {
	const day = 24 * time.Hour
	for named, want := range map[time.Duration]time.Duration{time.Second: time.Second, 2 * day: 2 * day, 90 * day: 7 * day, -day: time.Minute} {
		c, exit := newCrew(t, true), overrun
		exit.ResetAt = epoch.Add(named)
		if c.run(1, exit); c.guard.HeldUntil.Sub(epoch) != want {
			t.Errorf("a reset in %v holds it until %v", named, c.guard.HeldUntil)
		}
	}
}

func TestARunThatWasUnderWayDoesNotLengthenAHold(t *testing.T) {
	c := newCrew(t, true)
	early := c.start(1)
	c.run(2, overrun)
	held := c.guard.HeldUntil
	c.now = c.now.Add(30 * time.Second)
	c.apply(early, Close(overrun)).wantStatus(Ready).wantEvents(EventKind(RateLimited))
	if !c.guard.HeldUntil.Equal(held) || c.guard.Holds != 1 {
		t.Errorf("the guard is %+v", c.guard)
	}
}

func TestNoOutcomeEndsAHaltOrAPause(t *testing.T) {
	for _, exit := range []Exit{success, crash, overrun, rejected, {Ending: KeeperLost}} {
		halted, paused := newCrew(t, true), newCrew(t, true)
		early := halted.start(1)
		halted.run(2, rejected)
		if l := halted.apply(early, Close(exit)); len(l.GuardEvents) > 0 {
			t.Errorf("a halted profile has the events %v", l.GuardEvents)
		}
		halted.now = epoch.AddDate(1, 0, 0)
		halted.wantGate(WaitProfileHalted)

		early = paused.start(1)
		Pause(&paused.guard, "admin", epoch)
		paused.apply(early, Close(exit))
		paused.wantGate(WaitProfilePaused)
	}
}

func TestWhatEndsOneCardAtATime(t *testing.T) {
	minute := func(c *crew) { c.now = c.now.Add(time.Minute) }
	for name, tc := range map[string]struct {
		then func(c *crew, early, tried *life)
		ends bool
	}{
		"it ends well":         {func(c *crew, _, l *life) { c.apply(l, Close(success)) }, true},
		"it calls a tool":      {func(c *crew, _, l *life) { c.apply(l, ByWorker(Heartbeat(""))) }, true},
		"it runs for a minute": {func(c *crew, _, _ *life) { minute(c) }, true},
		"it crashes late":      {func(c *crew, _, l *life) { minute(c); c.apply(l, Close(crash)) }, true},
		"it crashes at once":   {func(c *crew, _, l *life) { c.apply(l, Close(crash)) }, false},
		"it is archived":       {func(c *crew, _, l *life) { c.apply(c.apply(l, Archive), Close(Exit{Ending: Stopped})) }, false},
		"an older run ends well": {func(c *crew, early, l *life) {
			c.apply(early, Close(success))
			c.apply(l, Close(crash))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrew(t, true)
			early := c.start(1)
			c.run(2, rejected)
			Resume(&c.guard, "admin", c.now)
			tried := c.start(3)
			c.wantGate(WaitProfileFull)
			tc.then(c, early, tried)
			if c.start(4); tc.ends {
				c.wantGate("")
			} else {
				c.wantGate(WaitProfileFull)
			}
		})
	}
}

func TestResumeEndsAHoldAndClearsTheCounts(t *testing.T) {
	c := newCrew(t, true)
	for n := range 4 {
		c.run(n, crash)
	}
	c.run(4, overrun)
	if first, second := Resume(&c.guard, "admin", c.now), Resume(&c.guard, "admin", c.now); first != ProfileResumed || second != "" {
		t.Errorf("two resumes give %q and %q", first, second)
	}
	c.wantGate("")
	c.run(5, crash)
	c.wantGate("")
	if c.run(6, overrun); c.guard.HeldUntil.Sub(c.now) != time.Minute {
		t.Errorf("the next hold lasts until %v", c.guard.HeldUntil)
	}
}

func TestWithoutASharedBreakerACardBearsItsOwnTrouble(t *testing.T) {
	draft := Draft{Settings: Settings{Assignee: "shell"}}
	newLife(t, draft).run(rejected).wantStatus(Blocked)

	l := newLife(t, draft)
	for n := range 14 {
		l.run(overrun).wantStatus(Ready).wantEvents(EventKind(RateLimited))
		if got, want := l.Task.RetryAt.Sub(l.Now), min(time.Minute<<n, 30*time.Minute); got != want {
			t.Fatalf("wait %d is %v, want %v", n+1, got, want)
		}
	}
	if l.run(overrun).wantStatus(Blocked); l.Task.Failures != 0 {
		t.Errorf("it was charged %d times", l.Task.Failures)
	}
	l.do(Unblock("")).run(overrun).wantStatus(Ready)
}

func TestACardNamesTheWaitThatLastsLongest(t *testing.T) {
	soon, later := epoch.Add(time.Minute), epoch.Add(time.Hour)
	for name, c := range map[string]struct {
		profile, board Guard
		retryAt        time.Time
		scheduledAt    time.Time
		want           WaitReason
		until          time.Time
	}{
		"a long hold":           {profile: Guard{HeldUntil: later}, retryAt: soon, want: WaitProfileHeld, until: later},
		"a long backoff":        {profile: Guard{HeldUntil: soon}, retryAt: later, want: WaitBackoff, until: later},
		"a hold past its start": {profile: Guard{HeldUntil: later}, scheduledAt: soon, want: WaitProfileHeld, until: later},
		"a start past a hold":   {profile: Guard{HeldUntil: soon}, scheduledAt: later, want: WaitScheduled, until: later},
		"a halt":                {profile: Guard{Halt: FuseBlown}, retryAt: later, want: WaitProfileHalted},
		"a pause":               {profile: Guard{PausedBy: "ann"}, retryAt: later, want: WaitProfilePaused},
		"a paused board":        {profile: Guard{HeldUntil: later}, board: Guard{PausedBy: "ann"}, want: WaitBoardPaused},
	} {
		l := newLife(t, Draft{})
		l.Task.RetryAt, l.Task.ScheduledAt = c.retryAt, c.scheduledAt
		why := l.Policy.WhyWaiting(l.Task, Ref{}, Load{Guards: map[string]Guard{"agent": c.profile, WholeBoard: c.board}}, epoch)
		if why == nil || why.Reason != c.want || !why.Until.Equal(c.until) {
			t.Errorf("%s: it waits for %+v", name, why)
		}
	}
}
