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
		detail string
		until  time.Time
	}{
		"nothing": {load: busy("shell", 3)},
		"parents": {
			change: func(t *Task, _ *Policy) {
				t.Status = Todo
				t.OpenParents = 3
			},
			reason: WaitParents, detail: "“Old” (t_0000000a), which was archived unfinished, and 2 more parents",
		},
		"unassigned": {
			change: func(t *Task, _ *Policy) {
				t.Assignee = ""
				t.ScheduledAt = later
			},
			reason: WaitUnassigned, detail: "assignee",
		},
		"default assignee": {
			change: func(t *Task, p *Policy) {
				t.Assignee = ""
				p.DefaultAssignee = "shell"
			},
		},
		"scheduled": {
			change: func(t *Task, _ *Policy) { t.ScheduledAt = later },
			reason: WaitScheduled, detail: "scheduled", until: later,
		},
		"due": {
			change: func(t *Task, _ *Policy) {
				t.ScheduledAt = epoch
				t.RetryAt = epoch
			},
		},
		"backoff": {
			change: func(t *Task, _ *Policy) {
				t.Failures = 1
				t.RetryAt = later
			},
			reason: WaitBackoff, detail: "attempt 2 of 2", until: later,
		},
		"previous run": {
			change: func(t *Task, _ *Policy) { t.OpenRun = 7 },
			reason: WaitPreviousRun, detail: "last worker",
		},
		"the board's limit": {
			load:   busy("shell", 4),
			reason: WaitBoardFull, detail: "4 of 4",
		},
		"the limit for every profile": {
			change: func(_ *Task, p *Policy) { p.MaxPerProfile = 2 },
			load:   busy("agent", 2),
			reason: WaitProfileFull, detail: "2 cards at a time",
		},
		"the profile's own limit": {
			change: func(_ *Task, p *Policy) {
				p.MaxPerProfile = 3
				p.Profiles["agent"] = Profile{MaxInProgress: 1}
			},
			load:   busy("agent", 1),
			reason: WaitProfileFull, detail: "1 card at a time",
		},
	} {
		t.Run(name, func(t *testing.T) {
			card := newTestCard(t, Draft{})
			if c.change != nil {
				c.change(&card.Task, card.Policy)
			}
			var got Waiting
			parent := Ref{ID: "t_0000000a", Title: "Old", Status: Archived}
			if why := card.Policy.WhyWaiting(card.Task, parent, c.load, epoch); why != nil {
				got = *why
			}
			if got.Reason != c.reason || !strings.Contains(got.Detail, c.detail) || !got.Until.Equal(c.until) {
				t.Errorf("got %+v", got)
			}
			claimed := card.try(Claim(c.load, 1, "")) == nil
			if claimed != (c.reason == "") {
				t.Errorf("claimed is %v, though it waits for %q", claimed, c.reason)
			}
		})
	}
}

func TestAPauseDoesNotHideAHalt(t *testing.T) {
	load := Load{Guards: map[string]Guard{"agent": {PausedBy: "ann", Halt: HaltUnauthorized}}}
	const want = "paused by ann, and also halted, as its credentials or its billing failed"
	why := testPolicy().WhyProfileWaits("agent", load, epoch)
	if why.Reason != WaitProfilePaused || why.Detail != "agent was "+want {
		t.Errorf("its cards wait for %+v", why)
	}
	if got := testPolicy().ProfileStatus("agent", load, epoch).Reason; got != want {
		t.Errorf("its reason is %q", got)
	}
}

func TestACardReportsTheWaitThatLastsLongest(t *testing.T) {
	soon, later := epoch.Add(time.Minute), epoch.Add(time.Hour)
	for name, c := range map[string]struct {
		profile, board Guard
		retryAt        time.Time
		scheduledAt    time.Time
		want           WaitReason
		until          time.Time
	}{
		"a long hold": {
			profile: Guard{HeldUntil: later}, retryAt: soon, want: WaitProfileHeld, until: later,
		},
		"a long backoff": {
			profile: Guard{HeldUntil: soon}, retryAt: later, want: WaitBackoff, until: later,
		},
		"a hold past its start": {
			profile: Guard{HeldUntil: later}, scheduledAt: soon, want: WaitProfileHeld, until: later,
		},
		"a start past a hold": {
			profile: Guard{HeldUntil: soon}, scheduledAt: later, want: WaitScheduled, until: later,
		},
		"a halt": {
			profile: Guard{Halt: HaltFuse}, retryAt: later, want: WaitProfileHalted,
		},
		"a pause": {
			profile: Guard{PausedBy: "ann"}, retryAt: later, want: WaitProfilePaused,
		},
		"a paused board": {
			profile: Guard{HeldUntil: later}, board: Guard{PausedBy: "ann"}, want: WaitBoardPaused,
		},
	} {
		card := newTestCard(t, Draft{})
		card.Task.RetryAt = c.retryAt
		card.Task.ScheduledAt = c.scheduledAt
		load := Load{Guards: map[string]Guard{"agent": c.profile, WholeBoard: c.board}}
		why := card.Policy.WhyWaiting(card.Task, Ref{}, load, epoch)
		if why == nil || why.Reason != c.want || !why.Until.Equal(c.until) {
			t.Errorf("%s: it waits for %+v", name, why)
		}
	}
}
