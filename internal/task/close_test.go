package task

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"andon/internal/fault"
)

func TestTheOutcomeOfARunAndTheStatusOfItsCard(t *testing.T) {
	complete := ByWorker(ReportComplete(Handoff{Summary: "did it"}))
	block := ByWorker(ReportBlock("why?", NeedsInput))
	stale := func(c *Change) error { return StopAsStale(*c.Run)(c) }
	markStale := func(c *Change) error {
		c.Run.StopReason = Stale
		return nil
	}
	stopped := Exit{Ending: Stopped, Signal: "SIGTERM"}
	for name, c := range map[string]struct {
		profile string
		before  []Action
		exit    Exit
		outcome Outcome
		status  Status
		text    string // The run's error or summary.
	}{
		"a script exits 0": {
			"shell", nil, exited(0, "3 rows"),
			Completed, Done, "3 rows",
		},
		"a script exits 3": {
			"shell", nil, exited(3, "no db"),
			Crashed, Ready, "exit 3: no db",
		},
		"a script blocks": {
			"shell", []Action{block}, exited(0, "bye"),
			RunBlocked, Blocked, "why?",
		},
		"killed": {
			"shell", nil, Exit{Ending: Exited, Signal: "SIGKILL"},
			Crashed, Ready, "killed by SIGKILL",
		},
		"exit 0 when out of time": {
			"shell", nil, Exit{Ending: OutOfTime, Code: new(0)},
			TimedOut, Ready, "timed out at its limit of 1 min 30 s",
		},
		"no verdict": {
			"agent", nil, exited(0, ""),
			ProtocolViolation, Ready, "exit 0 without completing or blocking the card",
		},
		"no worker": {
			"agent", nil, Exit{Ending: NotStarted, ErrorLine: "no sh"},
			SpawnFailed, Ready, "could not start: no sh",
		},
		"a verdict, then a crash": {
			"agent", []Action{complete}, crash,
			Completed, Done, "did it",
		},
		"a verdict, then a timeout": {
			"agent", []Action{block}, Exit{Ending: OutOfTime},
			RunBlocked, Blocked, "why?",
		},
		"a verdict, then a reboot": {
			"agent", []Action{complete}, Exit{Ending: KeeperLost},
			Completed, Done, "did it",
		},
		"a verdict, then a block": {
			"agent", []Action{complete, Block("no", "")}, stopped,
			Completed, Blocked, "did it",
		},
		"reclaimed": {
			"agent", []Action{Reclaim}, stopped,
			Reclaimed, Ready, "",
		},
		"archived as it crashes": {
			"agent", []Action{Archive}, crash,
			Reclaimed, Archived, "",
		},
		"stale": {
			"agent", []Action{stale}, stopped,
			Stale, Ready, "stopped as stale, with no heartbeat for 1 h",
		},
		"stale, then reclaimed": {
			"agent", []Action{stale, Reclaim}, stopped,
			Reclaimed, Ready, "",
		},
		"done as it goes stale": {
			"shell", []Action{markStale}, exited(0, "ok"),
			Completed, Done, "ok",
		},
	} {
		t.Run(name, func(t *testing.T) {
			card := newTestCard(t, Draft{Settings: Settings{Assignee: c.profile, MaxRuntime: 90 * time.Second}})
			run := card.start().do(c.before...).do(Close(c.exit)).wantStatus(c.status).lastRun()
			if run.Outcome != c.outcome || run.Error+run.Summary != c.text {
				t.Errorf("got %s with %q, want %s with %q", run.Outcome, run.Error+run.Summary, c.outcome, c.text)
			}
			if charged := card.Task.Failures == 1; charged != c.outcome.Charged() || card.Task.OpenRun != 0 {
				t.Errorf("the card is %+v", card.Task.State)
			}
		})
	}
}

func TestTheFirstVerdictStands(t *testing.T) {
	first := Handoff{Summary: "first", Metadata: json.RawMessage(`{"n":1}`)}
	card := newTestCard(t, Draft{}).start().do(ByWorker(ReportComplete(first))).wantStatus(Running)
	card.do(ByWorker(ReportComplete(Handoff{Summary: "second"})))
	wantError(t, card.try(ByWorker(ReportBlock("no", ""))), fault.Conflict, "first verdict stands")
	card.do(Close(exited(0, "")))
	if got := card.Task.Handoff; got.Result != "first" || string(got.Metadata) != `{"n":1}` {
		t.Errorf("the card hands over %+v", got)
	}
}

func TestAStoppedWorkersToolsAreRefused(t *testing.T) {
	card := newTestCard(t, Draft{}).start().do(Reclaim)
	if err := card.try(ByWorker(ReportComplete(Handoff{Summary: "late"}))); !errors.Is(err, ErrRunOver) {
		t.Errorf("got %v", err)
	}
}

func TestEveryToolCallIsAHeartbeatAndOnlyANoteIsAnEvent(t *testing.T) {
	card := newTestCard(t, Draft{}).start()
	card.Now = epoch.Add(time.Minute)
	card.do(ByWorker(AddComment("hi")))
	if !card.Run.HeartbeatAt.Equal(card.Now) || card.Comments[0].Author != "agent" {
		t.Errorf("the run is %+v, and the comments %v", card.Run, card.Comments)
	}
	card.do(ByWorker(Heartbeat(""))).wantEvents()
	card.do(ByWorker(Heartbeat("half way"))).wantEvents(EventHeartbeat)
}

func TestSilentFailuresShareACauseOnlyUnderASharedBreaker(t *testing.T) {
	causeOf := func(id ID, profile string, exit Exit) Cause {
		card := newTestCard(t, Draft{Settings: Settings{Assignee: profile}})
		card.Task.ID = id
		return card.run(exit).lastRun().Cause
	}
	silent := exited(1, "")
	if causeOf("t_1", "agent", silent) != causeOf("t_2", "agent", silent) ||
		causeOf("t_1", "shell", crash) != causeOf("t_2", "shell", crash) {
		t.Error("identical failures have different causes")
	}
	if causeOf("t_1", "shell", silent) == causeOf("t_2", "shell", silent) {
		t.Error("unrelated scripts that fail with no output share a cause")
	}
}
