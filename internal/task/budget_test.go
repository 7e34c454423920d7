package task

import (
	"encoding/json"
	"strings"
	"testing"

	"andon/internal/fault"
)

// newAgentCard returns a card whose profile runs Claude Code, as changed by configure.
func newAgentCard(t *testing.T, configure func(*Profile)) *testCard {
	t.Helper()
	card := newTestCard(t, Draft{})
	profile := card.Policy.Profiles["agent"]
	profile.AgentSettings = AgentSettings{Agent: Claude, Resume: true}
	if configure != nil {
		configure(&profile)
	}
	card.Policy.Profiles["agent"] = profile
	return card
}

func limitedTo(limit USD) func(*Profile) {
	return func(p *Profile) { p.MaxCost = limit }
}

// answered returns an exit whose agent has had a conversation with its model.
func answered(exit Exit) Exit {
	exit.PID = 7
	exit.Usage.Conversation = "c1"
	exit.Usage.Answered = true
	return exit
}

func costing(cost USD, exit Exit) Exit {
	exit = answered(exit)
	exit.Usage.CostUSD = &cost
	return exit
}

var outOfBudget = Exit{Ending: OutOfBudget}

func (card *testCard) view() Card {
	return card.Policy.NewCard(card.Task, card.Run, Ref{}, Load{}, card.Now)
}

func TestAmountsAddUpExactlyAndAreDollarsInJSON(t *testing.T) {
	var amounts []USD
	if err := json.Unmarshal([]byte(`[0.1, 0.2, 0.018000000000000002, -3, 1e300]`), &amounts); err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal([]USD{amounts[0] + amounts[1], amounts[2], amounts[3], amounts[4]})
	if want := `[0.3,0.018,0,1000000]`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if tiny, err := ParseUSD("limit", "$1e-12"); tiny == 0 || err != nil {
		t.Errorf("a tiny limit is read as %d (%v), which means no limit", tiny, err)
	}
}

func TestPricesChargeCachedInputAtItsOwnRate(t *testing.T) {
	prices := Prices{Input: 3 * Dollar, CachedInput: 30 * Cent, Output: 15 * Dollar}
	if got := prices.Cost(10_000, 4000, 500).Decimal(); got != "0.0267" {
		t.Errorf("the cost is %s", got)
	}
}

func TestACardsCostCoversEveryRunAndSaysWhatIsUnknown(t *testing.T) {
	card := newAgentCard(t, nil).run(costing(10*Cent, crash))
	card.start().do(Reclaim, Close(costing(20*Cent, Exit{Ending: Stopped})))
	card.run(Exit{Ending: NeverLaunched}).run(answered(Exit{Ending: KeeperLost}))
	card.start().do(RecordProgress(Progress{Usage: Usage{CostUSD: new(5 * Cent)}}))
	if got := card.view().FormatCost(); got != "$0.35, and unknown for 1 attempt" {
		t.Errorf("the cost is %s", got)
	}
	if spent := card.do(Close(Exit{Ending: KeeperLost})).Task.Spent; spent != 35*Cent {
		t.Errorf("after a run that has left no record, the cost is %s", spent)
	}
}

func TestACardIsBlockedAtItsCostLimitUntilThatIsRaised(t *testing.T) {
	card := newAgentCard(t, limitedTo(Dollar)).run(costing(40*Cent, crash)).start()
	if card.Run.Allowance != 60*Cent {
		t.Fatalf("the second run may spend %s", card.Run.Allowance)
	}
	card.do(Close(costing(65*Cent, outOfBudget))).wantStatus(Blocked).wantEvents(EventKind(OverBudget))
	want := "its attempts have cost $1.05, and its limit is $1.00"
	if task := card.Task; task.Block.Reason != want || task.Failures != 1 || len(task.BlockHistory) != 0 {
		t.Errorf("the card is %+v", task.State)
	}

	wantError(t, card.try(Unblock("")), fault.Invalid, "give it a higher max_cost_usd")
	wantError(t, card.try(Promote("go")), fault.Invalid, "give it a higher max_cost_usd")
	wantError(t, card.try(WithCostLimit(105*Cent, Unblock(""))), fault.Invalid, "its limit is $1.05")
	raised := card.view().RaisedCostLimit
	card.do(WithCostLimit(raised, Unblock(""))).start()
	if raised != 2*Dollar || card.Run.Allowance != 95*Cent {
		t.Errorf("under a limit of %s, the next run may spend %s", raised, card.Run.Allowance)
	}
}

func TestARunThatIsStoppedAtALimitWhichHasBeenRaisedContinues(t *testing.T) {
	card := newAgentCard(t, limitedTo(Dollar)).start()
	card.do(edit(func(s *Settings) { s.MaxCost = 3 * Dollar }), Close(costing(Dollar, outOfBudget))).wantStatus(Ready)

	// An agent that stops short of an unchanged limit must not be started again and again.
	card.run(costing(Cent, outOfBudget)).wantStatus(Blocked)

	once := newAgentCard(t, nil).do(edit(func(s *Settings) { s.MaxCost, s.AtMostOnce = Dollar, true })).start()
	once.do(edit(func(s *Settings) { s.MaxCost = 0 }), Close(costing(Dollar, outOfBudget))).wantStatus(Blocked)
	if reason := once.Task.Block.Reason; !strings.HasSuffix(reason, "it runs at most once") {
		t.Errorf("a card that has no limit any more is blocked, as %s", reason)
	}
}

func TestAVerdictStandsAtTheCostLimitButNoFurtherAgentStarts(t *testing.T) {
	card := newAgentCard(t, limitedTo(Dollar)).start()
	card.do(ByWorker(ReportComplete(Handoff{Summary: "ok"})), Close(costing(Dollar, outOfBudget))).wantStatus(Done)

	card.do(Reopen)
	wantError(t, card.try(Claim(Load{}, 2, "marker")), fault.Conflict, "its limit is $1.00")
	card.do(BlockBeforeStart).wantStatus(Blocked).wantEvents(EventBlocked)
	card.do(Assign("shell"), edit(func(s *Settings) { s.MaxCost = Cent }), Unblock("")).start().wantStatus(Running)
}

func TestALimitThatCannotBeEnforcedBlocksItsCard(t *testing.T) {
	card := newAgentCard(t, func(p *Profile) { p.Agent = Codex })
	card.do(edit(func(s *Settings) { s.MaxCost = Dollar }), BlockBeforeStart).wantStatus(Blocked)
	want := "its max_cost_usd cannot be enforced, as codex names no cost: " +
		"the profile agent needs `prices` in config.yaml"
	if card.Task.Block.Reason != want {
		t.Errorf("the reason is %q", card.Task.Block.Reason)
	}
}

func TestACardThatAWorkerCreatesHasTheLowerOfItsCreatorsLimitAndItsProfiles(t *testing.T) {
	for _, test := range []struct{ creator, profile, want USD }{
		{Dollar, 0, Dollar},
		{Dollar, 5 * Dollar, Dollar},
		{9 * Dollar, 5 * Dollar, 5 * Dollar},
		{0, 5 * Dollar, 5 * Dollar},
	} {
		var child Draft
		card := newAgentCard(t, limitedTo(test.profile)).do(edit(func(s *Settings) { s.MaxCost = test.creator }))
		card.start().do(ByWorker(AuthorizeChild(&child, 0)))
		if got := card.Policy.CostLimitOf(Task{Settings: child.Settings}); got != test.want {
			t.Errorf("with %+v, the new card's limit is %s", test, got)
		}
	}
}
