package task

import (
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
)

var epoch = time.Date(2027, 3, 1, 4, 0, 0, 0, time.UTC)

// life drives one card through the rules, as the store would.
type life struct {
	t *testing.T
	Change
	runs []Run // the closed ones
}

func testPolicy() *Policy {
	p := DefaultPolicy()
	p.Profiles = map[string]Profile{
		"agent": {Completion: ByTools, SharedBreaker: true},
		"shell": {Completion: ByExit},
	}
	return p
}

func newLife(t *testing.T, d Draft) *life {
	t.Helper()
	l := &life{t: t, Change: Change{Policy: testPolicy(), Actor: "admin", Now: epoch, Jitter: 0.5}}
	if d.Title == "" {
		d.Title = "A card"
	}
	if d.Assignee == "" {
		d.Assignee = "agent"
	}
	return l.do(Create("t_00000001", d, nil))
}

// try applies an action, and keeps its effects only if it succeeds.
func (l *life) try(action Action) error {
	c := l.Change
	c.Task.BlockHistory = slices.Clone(c.Task.BlockHistory)
	if c.Events, c.Comments = nil, nil; c.Run != nil {
		c.Run = new(*c.Run)
	}
	if err := action(&c); err != nil {
		return err
	}
	if c.Run != nil && !c.Run.Open() {
		l.runs, c.Run = append(l.runs, *c.Run), nil
	}
	c.Actor = l.Actor
	l.Change = c
	return nil
}

func (l *life) do(actions ...Action) *life {
	l.t.Helper()
	for _, action := range actions {
		if err := l.try(action); err != nil {
			l.t.Fatalf("refused: %v", err)
		}
	}
	return l
}

// start waits out any backoff, and claims the card.
func (l *life) start() *life {
	l.t.Helper()
	if due := l.Task.NotBefore(); due.After(l.Now) {
		l.Now = due
	}
	return l.do(Claim(Load{}, RunID(l.Task.Attempts+1), "marker"))
}

// run is one whole attempt.
func (l *life) run(exit Exit) *life {
	l.t.Helper()
	return l.start().do(Close(exit))
}

func (l *life) lastRun() Run {
	return l.runs[len(l.runs)-1]
}

func (l *life) wantStatus(want Status) *life {
	l.t.Helper()
	if l.Task.Status != want {
		l.t.Fatalf("the card is %s, want %s", l.Task.Status, want)
	}
	return l
}

// wantEvents checks the kinds of the last action's events.
func (l *life) wantEvents(want ...EventKind) *life {
	l.t.Helper()
	var got []EventKind
	for _, e := range l.Events {
		got = append(got, e.Kind)
	}
	if !slices.Equal(got, want) {
		l.t.Fatalf("events are %v, want %v", got, want)
	}
	return l
}

func wantRefusal(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if err == nil || fault.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		t.Fatalf("got error %v (code %d), want code %d with %q", err, fault.CodeOf(err), code, words)
	}
}

func exited(code int, evidence string) Exit {
	return Exit{Ending: Exited, Code: &code, ErrorLine: evidence, LastLine: evidence}
}

var crash = exited(1, "boom")

// lifeIn returns a card that has reached a status.
func lifeIn(t *testing.T, status Status) *life {
	t.Helper()
	l := newLife(t, Draft{})
	switch status {
	case Triage, Blocked:
		l = newLife(t, Draft{Status: status})
	case Todo:
		l.do(Link(Task{ID: "t_0000000a"}, LinkState{}))
	case Running:
		l.start()
	case Review:
		l.Task.Status = Review
	case Done:
		l.do(Complete(Handoff{}))
	case Archived:
		l.do(Archive)
	}
	return l.wantStatus(status)
}

// busy is a board on which a profile has n open runs.
func busy(profile string, n int) Load {
	return Load{Slots: slices.Repeat([]Slot{{Profile: profile}}, n)}
}
