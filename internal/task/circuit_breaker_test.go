package task

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// testProfile runs many cards that share one profile's guard.
type testProfile struct {
	t       *testing.T
	profile string
	policy  *Policy
	guard   Guard
	now     time.Time
	open    []*testCard
}

func newTestProfile(t *testing.T, shared bool) *testProfile {
	p := &testProfile{t: t, profile: "agent", policy: testPolicy(), guard: Guard{Profile: "agent"}, now: epoch}
	p.policy.Profiles["agent"] = Profile{Completion: CompleteByExit, SharedBreaker: shared}
	return p
}

func (p *testProfile) load() Load {
	load := Load{Guards: map[string]Guard{p.profile: p.guard}}
	for _, card := range p.open {
		load.Slots = append(load.Slots, card.Run.Slot())
	}
	return load
}

// start advances the clock past any hold, and claims a new card whose id is made from n.
func (p *testProfile) start(n int) *testCard {
	p.t.Helper()
	if p.guard.HeldUntil.After(p.now) {
		p.now = p.guard.HeldUntil
	}
	card := newTestCard(p.t, Draft{})
	card.Task.ID = ID(fmt.Sprintf("t_%08x", n))
	card.Policy = p.policy
	card.Now = p.now
	card.do(Claim(p.load(), RunID(n), "marker"))
	p.open = append(p.open, card)
	return card
}

// apply applies an action to one of the profile's cards, and keeps its effect on the guard.
func (p *testProfile) apply(card *testCard, action Action) *testCard {
	p.t.Helper()
	card.Guard = p.guard
	card.Now = p.now
	card.GuardEvents = nil
	p.guard = card.do(action).Guard
	p.open = slices.DeleteFunc(p.open, func(card *testCard) bool { return card.Run == nil })
	return card
}

func (p *testProfile) run(n int, exit Exit) *testCard {
	p.t.Helper()
	return p.apply(p.start(n), Close(exit))
}

// wantWait checks what the profile's cards are waiting for. An empty reason means that they may start.
func (p *testProfile) wantWait(want WaitReason) {
	p.t.Helper()
	var got Waiting
	if why := p.policy.WhyProfileWaits(p.profile, p.load(), p.now); why != nil {
		got = *why
	}
	if got.Reason != want {
		p.t.Fatalf("its cards wait for %+v, want %q", got, want)
	}
}

func TestWhatHaltsAProfile(t *testing.T) {
	type run struct {
		card int
		exit Exit
	}
	each := func(exit Exit, cards ...int) []run {
		var runs []run
		for _, card := range cards {
			runs = append(runs, run{card, exit})
		}
		return runs
	}
	lost := Exit{Ending: KeeperLost}
	four := each(crash, 1, 2, 3, 4)
	holds := slices.Repeat(each(rateLimited, 1), 14)
	for name, c := range map[string]struct {
		runs []run
		want HaltReason
	}{
		"bad credentials":       {each(unauthorized, 1), HaltUnauthorized},
		"four cards":            {four, ""},
		"five cards":            {each(crash, 1, 2, 3, 4, 5), HaltFuse},
		"four cards, twice":     {slices.Concat(four, four), ""},
		"another cause between": {slices.Concat(four, each(exited(1, "other"), 5), each(crash, 6)), ""},
		"a success between":     {slices.Concat(four, each(success, 5), each(crash, 6)), ""},
		"a lost run between":    {slices.Concat(four, each(lost, 5), each(crash, 6)), HaltFuse},
		"five lost runs":        {each(lost, 1, 2, 3, 4, 5), ""},
		"fourteen holds":        {holds, ""},
		"fifteen holds":         {slices.Concat(holds, each(rateLimited, 2)), HaltRateLimited},
		"a success among holds": {slices.Concat(holds, each(success, 2), holds), ""},
		"a quota in the output": {each(exited(1, "429 quota exceeded, 401 unauthorized"), 1), ""},
	} {
		t.Run(name, func(t *testing.T) {
			shared := newTestProfile(t, true)
			unshared := newTestProfile(t, false)
			var last *testCard
			for _, r := range c.runs {
				last = shared.run(r.card, r.exit)
				unshared.run(r.card, r.exit)
				unshared.wantWait("")
			}
			reported := slices.Contains(last.GuardEvents, ProfileHalted)
			if shared.guard.Halt != c.want || reported != (c.want != "") {
				t.Errorf("the halt is %q with the events %v, want %q", shared.guard.Halt, last.GuardEvents, c.want)
			}
		})
	}
}

func TestAHoldDoublesFromAMinuteToHalfAnHourAndChargesNothing(t *testing.T) {
	p := newTestProfile(t, true)
	for n, minutes := range []time.Duration{1, 2, 4, 8, 16, 30, 30} {
		card := p.run(n, rateLimited).wantStatus(Ready).wantEvents(EventKind(RateLimited), EventProfileHeld)
		if got := p.guard.HeldUntil.Sub(p.now); got != minutes*time.Minute || card.Task.Failures != 0 {
			t.Fatalf("hold %d lasts %v, with %d failures", n+1, got, card.Task.Failures)
		}
		p.wantWait(WaitProfileHeld)
	}
}

func TestAHoldLastsUntilTheReportedResetButAtMostAWeek(t *testing.T) {
	const day = 24 * time.Hour
	for resetIn, want := range map[time.Duration]time.Duration{
		time.Second: time.Second,
		2 * day:     2 * day,
		90 * day:    7 * day,
		-day:        time.Minute,
	} {
		p := newTestProfile(t, true)
		exit := rateLimited
		exit.ResetAt = epoch.Add(resetIn)
		p.run(1, exit)
		if p.guard.HeldUntil.Sub(epoch) != want {
			t.Errorf("a reset in %v holds it until %v", resetIn, p.guard.HeldUntil)
		}
	}
}

func TestARunThatStartedBeforeAHoldDoesNotLengthenIt(t *testing.T) {
	p := newTestProfile(t, true)
	early := p.start(1)
	p.run(2, rateLimited)
	held := p.guard.HeldUntil
	p.now = p.now.Add(30 * time.Second)
	p.apply(early, Close(rateLimited)).wantStatus(Ready).wantEvents(EventKind(RateLimited))
	if !p.guard.HeldUntil.Equal(held) || p.guard.Holds != 1 {
		t.Errorf("the guard is %+v", p.guard)
	}
}

func TestNoOutcomeEndsAHaltOrAPause(t *testing.T) {
	for _, exit := range []Exit{success, crash, rateLimited, unauthorized, {Ending: KeeperLost}} {
		halted := newTestProfile(t, true)
		early := halted.start(1)
		halted.run(2, unauthorized)
		halted.apply(early, Close(exit))
		if len(early.GuardEvents) > 0 {
			t.Errorf("a halted profile has the events %v", early.GuardEvents)
		}
		halted.now = epoch.AddDate(1, 0, 0)
		halted.wantWait(WaitProfileHalted)

		paused := newTestProfile(t, true)
		early = paused.start(1)
		Pause(&paused.guard, "admin", epoch)
		paused.apply(early, Close(exit))
		paused.wantWait(WaitProfilePaused)
	}
}

func TestWhatEndsProbation(t *testing.T) {
	waitAMinute := func(p *testProfile) { p.now = p.now.Add(time.Minute) }
	for name, c := range map[string]struct {
		then func(p *testProfile, early, probe *testCard)
		ends bool
	}{
		"it ends well": {func(p *testProfile, _, card *testCard) { p.apply(card, Close(success)) }, true},
		"it calls a tool": {func(p *testProfile, _, card *testCard) {
			p.apply(card, ByWorker(Heartbeat("")))
		}, true},
		"it runs for a minute": {func(p *testProfile, _, _ *testCard) { waitAMinute(p) }, true},
		"it crashes late": {func(p *testProfile, _, card *testCard) {
			waitAMinute(p)
			p.apply(card, Close(crash))
		}, true},
		"it crashes at once": {func(p *testProfile, _, card *testCard) { p.apply(card, Close(crash)) }, false},
		"it is archived": {func(p *testProfile, _, card *testCard) {
			p.apply(card, Archive)
			p.apply(card, Close(Exit{Ending: Stopped}))
		}, false},
		"an older run ends well": {func(p *testProfile, early, card *testCard) {
			p.apply(early, Close(success))
			p.apply(card, Close(crash))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTestProfile(t, true)
			early := p.start(1)
			p.run(2, unauthorized)
			Resume(&p.guard, "admin", p.now)
			probe := p.start(3)
			p.wantWait(WaitProfileFull)
			c.then(p, early, probe)
			p.start(4)
			if c.ends {
				p.wantWait("")
			} else {
				p.wantWait(WaitProfileFull)
			}
		})
	}
}

func TestResumeEndsAHoldAndClearsTheCounts(t *testing.T) {
	p := newTestProfile(t, true)
	for n := range 4 {
		p.run(n, crash)
	}
	p.run(4, rateLimited)
	first := Resume(&p.guard, "admin", p.now)
	second := Resume(&p.guard, "admin", p.now)
	if first != ProfileResumed || second != "" {
		t.Errorf("two resumes give %q and %q", first, second)
	}
	p.wantWait("")
	p.run(5, crash)
	p.wantWait("")
	p.run(6, rateLimited)
	if p.guard.HeldUntil.Sub(p.now) != time.Minute {
		t.Errorf("the next hold lasts until %v", p.guard.HeldUntil)
	}
}

func TestWithoutASharedBreakerOnlyTheFailingCardStops(t *testing.T) {
	draft := Draft{Settings: Settings{Assignee: "shell"}}
	newTestCard(t, draft).run(unauthorized).wantStatus(Blocked)

	card := newTestCard(t, draft)
	for n := range 14 {
		card.run(rateLimited).wantStatus(Ready).wantEvents(EventKind(RateLimited))
		if got, want := card.Task.RetryAt.Sub(card.Now), min(time.Minute<<n, 30*time.Minute); got != want {
			t.Fatalf("wait %d is %v, want %v", n+1, got, want)
		}
	}
	card.run(rateLimited).wantStatus(Blocked)
	if card.Task.Failures != 0 {
		t.Errorf("it was charged %d times", card.Task.Failures)
	}
	card.do(Unblock("")).run(rateLimited).wantStatus(Ready)
}
