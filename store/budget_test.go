package store

import (
	"strings"
	"testing"

	"andon/internal/task"
)

func crashCosting(cost task.USD) task.Action {
	exit := exitWith(1, "boom")
	exit.Usage.CostUSD = &cost
	return task.Close(exit)
}

func TestACardAtItsCostLimitGetsARowAndHoldsUpNoOther(t *testing.T) {
	b := newBoard(t)
	b.useAgent(func(_ *task.Policy, coder *task.Profile) { coder.MaxCost = task.Dollar })
	ids := b.createMany(2, draft("card", "coder"))
	b.applyToRun(b.wantClaims(ids[0])[0], crashCosting(task.Dollar))

	b.wantClaims(ids[1])
	items := must(b.Attention(t.Context(), AttentionLimits{Items: 10, Cards: 10}))(t)
	if len(items) != 1 || items[0].Cards[0].ID != ids[0] || b.get(ids[0]).Block.Kind != task.CostLimitReached {
		t.Errorf("the items are %+v", items)
	}
}

func TestATrialReleasesAnIncidentThatHasACardAtItsCostLimit(t *testing.T) {
	b := newBoard(t)
	b.useAgent(func(p *task.Policy, coder *task.Profile) {
		p.FailureLimit.Attempts = 1
		coder.MaxCost = task.Dollar
	})
	ids := b.createMany(2, draft("card", "coder"))
	b.applyToRun(b.wantClaims(ids[0])[0], crashCosting(task.Cent))
	b.applyToRun(b.wantClaims(ids[1])[0], crashCosting(task.Dollar))

	must(b.Tasks.Retry(t.Context(), b.get(ids[0]).Block.Cause, "admin", task.Retry{}))(t)
	trial := b.wantClaims(ids[0])[0]
	b.applyToRun(trial, task.ByWorker(task.ReportComplete(task.Handoff{Summary: "ok"})))
	b.finish(trial, 0, "")
	b.wantClaims()
	if kind := b.get(ids[1]).Block.Kind; kind != task.CostLimitReached {
		t.Errorf("the other card's block is %q", kind)
	}
}

func TestAProfileIsHaltedForAsLongAsItCannotKeepItsSettings(t *testing.T) {
	type configure = func(*task.Policy, *task.Profile)
	for want, test := range map[string]struct{ broken, fixed configure }{
		"needs `prices`": {
			func(_ *task.Policy, p *task.Profile) { p.Agent, p.DailyBudget = task.Codex, task.Dollar },
			func(_ *task.Policy, p *task.Profile) {
				p.Agent, p.DailyBudget, p.Prices = task.Codex, task.Dollar, &task.Prices{}
			},
		},
		"gemini names no cost": {
			func(_ *task.Policy, p *task.Profile) { p.Agent, p.MaxCost = task.Gemini, task.Dollar },
			func(_ *task.Policy, p *task.Profile) { p.Agent = task.Gemini },
		},
		"install it": {
			func(policy *task.Policy, p *task.Profile) {
				policy.SandboxProblem, p.Sandbox.Mode = "install it", task.SandboxRequired
			},
			func(policy *task.Policy, p *task.Profile) {
				policy.SandboxProblem, p.Sandbox.Mode = "install it", task.SandboxAuto
			},
		},
	} {
		t.Run(want, func(t *testing.T) {
			b := newBoard(t)
			id := b.create(draft("card", "coder"))
			for range 2 {
				b.useAgent(test.broken)
				b.wantClaims()
			}
			b.wantWait(id, task.WaitProfileHalted)
			_, err := b.Profiles.Apply(t.Context(), "coder", "admin", task.Resume)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("a resume gives %v", err)
			}

			b.useAgent(test.fixed)
			if run := b.wantClaims(id)[0]; run.Sandboxed {
				t.Error("the run is said to be in the sandbox")
			}
			b.wantSystemEvents("profile/halted", "attention/raised", "profile/resumed", "attention/cleared")
		})
	}
}

func TestASandboxThatStopsWorkingHaltsTheProfileAndChargesNoCard(t *testing.T) {
	b := newBoard(t)
	b.useAgent(func(_ *task.Policy, coder *task.Profile) {
		coder.Sandbox.Mode, coder.SharedBreaker = task.SandboxAuto, false
	})
	once := draft("card", "coder")
	once.AtMostOnce = true
	id := b.create(once)
	b.applyToRun(b.wantClaims(id)[0], task.Close(task.Exit{Ending: task.NoSandbox, ErrorLine: "bwrap is gone"}))

	b.wantClaims()
	b.wantWait(id, task.WaitProfileHalted)
	must(b.Profiles.Apply(t.Context(), "coder", "admin", task.Resume))(t)
	if run := b.wantClaims(id)[0]; !run.Sandboxed {
		t.Error("the next run is not in the sandbox")
	}
}
