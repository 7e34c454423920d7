package task

import (
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
)

var epoch = time.Date(2027, 3, 1, 4, 0, 0, 0, time.UTC)

// testCard applies actions to one card and keeps the results, as the store would.
type testCard struct {
	t *testing.T
	Change
	closedRuns []Run
}

func testPolicy() *Policy {
	p := DefaultPolicy()
	p.Profiles = map[string]Profile{
		"agent": {Completion: CompleteByTools, SharedBreaker: true},
		"shell": {Completion: CompleteByExit},
	}
	return p
}

func newTestCard(t *testing.T, d Draft) *testCard {
	t.Helper()
	card := &testCard{t: t, Change: Change{Policy: testPolicy(), Actor: "admin", Now: epoch, Jitter: 0.5}}
	if d.Title == "" {
		d.Title = "A card"
	}
	if d.Assignee == "" {
		d.Assignee = "agent"
	}
	return card.do(Create("t_00000001", d, nil))
}

// try applies an action, and keeps its effects only if it succeeds.
func (card *testCard) try(action Action) error {
	c := card.Change
	c.Task.BlockHistory = slices.Clone(c.Task.BlockHistory)
	c.Events = nil
	c.Comments = nil
	c.byWorker = false
	c.advanced = false
	if c.Run != nil {
		c.Run = new(*c.Run)
	}
	if err := action(&c); err != nil {
		return err
	}
	if c.Run != nil && !c.Run.Open() {
		card.closedRuns = append(card.closedRuns, *c.Run)
		c.Run = nil
	}
	c.Actor = card.Actor
	card.Change = c
	return nil
}

// do applies actions, and fails the test if one returns an error.
func (card *testCard) do(actions ...Action) *testCard {
	card.t.Helper()
	for _, action := range actions {
		if err := card.try(action); err != nil {
			card.t.Fatalf("refused: %v", err)
		}
	}
	return card
}

// start advances the clock past any backoff, and claims the card.
func (card *testCard) start() *testCard {
	card.t.Helper()
	if due := card.Task.NotBefore(); due.After(card.Now) {
		card.Now = due
	}
	return card.do(Claim(Load{}, RunID(card.Task.Attempts+1), "marker"))
}

// run claims the card, and closes the run with the given exit.
func (card *testCard) run(exit Exit) *testCard {
	card.t.Helper()
	return card.start().do(Close(exit))
}

// blockByWorker claims the card, and has its worker block it.
func (card *testCard) blockByWorker(reason string, kind BlockKind) *testCard {
	card.t.Helper()
	return card.start().do(ByWorker(ReportBlock(reason, kind)), Close(success))
}

func (card *testCard) lastRun() Run {
	return card.closedRuns[len(card.closedRuns)-1]
}

func (card *testCard) wantStatus(want Status) *testCard {
	card.t.Helper()
	if card.Task.Status != want {
		card.t.Fatalf("the card is %s, want %s", card.Task.Status, want)
	}
	return card
}

// wantEvents checks the kinds of the last action's events.
func (card *testCard) wantEvents(want ...EventKind) *testCard {
	card.t.Helper()
	var got []EventKind
	for _, e := range card.Events {
		got = append(got, e.Kind)
	}
	if !slices.Equal(got, want) {
		card.t.Fatalf("events are %v, want %v", got, want)
	}
	return card
}

func wantError(t *testing.T, err error, code fault.Code, message string) {
	t.Helper()
	if err == nil || fault.CodeOf(err) != code || !strings.Contains(err.Error(), message) {
		t.Fatalf("got error %v (code %d), want code %d with %q", err, fault.CodeOf(err), code, message)
	}
}

func exited(code int, line string) Exit {
	return Exit{Ending: Exited, Code: &code, ErrorLine: line, LastLine: line}
}

var (
	success      = exited(0, "fine")
	crash        = exited(1, "boom")
	rateLimited  = exited(75, "slow down")
	unauthorized = exited(78, "bad key")
)

// cardIn returns a card that has reached a status.
func cardIn(t *testing.T, status Status) *testCard {
	t.Helper()
	card := newTestCard(t, Draft{})
	switch status {
	case Triage, Blocked:
		card = newTestCard(t, Draft{Status: status})
	case Todo:
		card.do(Link(Task{ID: "t_0000000a"}, LinkState{}))
	case Running:
		card.start()
	case Review:
		card.Task.Status = Review
	case Done:
		card.do(Complete(Handoff{}, false))
	case Archived:
		card.do(Archive)
	}
	return card.wantStatus(status)
}

// busy returns the load of a board on which a profile has n open runs.
func busy(profile string, n int) Load {
	return Load{Slots: slices.Repeat([]Slot{{Profile: profile}}, n)}
}

// edit is Edit for a change that cannot fail.
func edit(change func(*Settings)) Action {
	return Edit(func(s *Settings) error {
		change(s)
		return nil
	})
}
