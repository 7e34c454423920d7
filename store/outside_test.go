package store

import (
	"strings"
	"testing"

	"andon/internal/task"
)

// newTriggeredBoard has an agent "coder" that lands without review, and the script profiles "shell" and "unconfined".
func newTriggeredBoard(t *testing.T, sandboxProblem string) board {
	b := newBoard(t)
	b.useAgent(func(p *task.Policy, coder *task.Profile) {
		p.SandboxProblem = sandboxProblem
		coder.Sandbox.Mode = task.SandboxAuto
		coder.Workspace = task.Workspace{Kind: task.Worktree, Path: "/srv/shop"}
		coder.Delivery = task.Delivery{Land: task.LandMerge, Review: task.ReviewAsked}
		coder.CanAssign = []string{"shell", "unconfined"}
		script := task.Profile{Completion: task.CompleteByExit}
		script.Sandbox.Mode = task.SandboxOff
		p.Profiles["unconfined"] = script
		script.Sandbox.OffByDefault = true
		p.Profiles["shell"] = script
	})
	return b
}

func fromTrigger(d task.Draft) task.Draft {
	d.Origin = task.Origin{Trigger: "new-issues", EventID: 7, TriggerDepth: 1}
	return d
}

func TestWhatAnAgentMakesFromAnEventRunsInTheSandbox(t *testing.T) {
	b := newTriggeredBoard(t, "")
	script := b.create(fromTrigger(draft("A script of the owner's", "shell")))
	agent := b.create(fromTrigger(draft("An agent", "coder")))
	runs := b.wantClaims(script, agent)
	made := must(b.Tasks.CreateForWorker(t.Context(), runs[1], draft("A script of the agent's", "shell")))(t)
	allowed := must(b.Tasks.CreateForWorker(t.Context(), runs[1], draft("With sandbox: off", "unconfined")))(t)
	runs = append(runs, b.wantClaims(made.ID, allowed.ID)...)
	for i, want := range []bool{false, true, true, false} {
		if runs[i].Sandboxed != want {
			t.Errorf("%s: sandboxed is %v", b.get(runs[i].TaskID).Title, runs[i].Sandboxed)
		}
	}
	if made.EventID != 7 || made.Trigger != "new-issues" {
		t.Errorf("the agent's card comes from %+v", made.Origin)
	}
}

func TestStepsOfATriggersCardRunInTheSandboxOnceAnAgentHasOne(t *testing.T) {
	b := newTriggeredBoard(t, "")
	card := b.create(fromTrigger(withSteps(draft("Triage", "shell"), "fetch", "think fetch", "act think")))
	ids := b.stepIDs(card)
	fetch := b.wantClaims(ids["fetch"])[0]
	b.finish(fetch, 0, "")
	b.apply(ids["think"], task.Assign("coder"))
	think := b.wantClaims(ids["think"])[0]
	b.applyToRun(think, task.ByWorker(task.ReportComplete(task.Handoff{Summary: "Wrote act.sh"})))
	b.finish(think, 0, "")
	if act := b.wantClaims(ids["act"])[0]; fetch.Sandboxed || !act.Sandboxed {
		t.Errorf("sandboxed is %v before the agent, and %v after it", fetch.Sandboxed, act.Sandboxed)
	}
}

func TestAgentsCardFromATriggerIsBlockedWithoutASandbox(t *testing.T) {
	b := newTriggeredBoard(t, "bubblewrap is not installed")
	card := b.create(fromTrigger(draft("From an issue", "coder")))
	b.wantClaims(b.create(draft("From a person", "coder")))
	if got := b.get(card); got.Status != task.Blocked || !strings.Contains(got.Block.Reason, "bubblewrap") {
		t.Errorf("the card is %s: %s", got.Status, got.Block.Reason)
	}
}

func TestAgentsCardFromATriggerLandsOnlyAfterAPersonsReview(t *testing.T) {
	b := newTriggeredBoard(t, "")
	changes := task.WorktreeChanges{Commit: "c1", Location: task.Location{Repository: "/srv/shop/.git"}}
	work := func(id task.ID) task.Card {
		run := b.wantClaims(id)[0]
		b.applyToRun(run, task.ByWorker(task.ReportComplete(task.Handoff{Summary: "Fixed"})))
		committed := task.Committed{WorktreeChanges: &changes}
		b.applyToRun(run, task.Close(task.Exit{Ending: task.Exited, Committed: committed}))
		return b.get(id)
	}
	if card := work(b.create(fromTrigger(draft("From an issue", "coder")))); card.Status != task.Review {
		t.Errorf("the trigger's card is %s", card.Phrase())
	}
	if card := work(b.create(draft("From a person", "coder"))); card.Stage != task.StageLand {
		t.Errorf("the person's card is %s", card.Phrase())
	}
}

func TestACommandThatMayWrapAnAgentIsGuardedLikeOne(t *testing.T) {
	b := newTriggeredBoard(t, "")
	policy := *b.Policy()
	wrapper := task.Profile{Program: task.Program{Command: []string{"other-agent"}}, Completion: task.CompleteByTools}
	wrapper.Sandbox = task.SandboxSettings{Mode: task.SandboxOff, OffByDefault: true}
	policy.Profiles["wrapper"] = wrapper
	b.SetPolicy(&policy)

	card := b.create(fromTrigger(draft("Fix it", "wrapper")))
	if run := b.wantClaims(card)[0]; !run.Sandboxed || !b.get(card).Untrusted {
		t.Errorf("sandboxed is %t, and untrusted is %t", run.Sandboxed, b.get(card).Untrusted)
	}
}

func TestAChildThatBuildsOnUnapprovedWorkFromATriggerGoesToAPerson(t *testing.T) {
	b := newTriggeredBoard(t, "")
	work := func(id task.ID) {
		run := b.wantClaims(id)[0]
		b.applyToRun(run, task.ByWorker(task.ReportComplete(task.Handoff{Summary: "Done"})))
		location := task.Location{Repository: "/srv/shop/.git"}
		changes := task.WorktreeChanges{Commit: "c0ffee", Files: 1, Location: location}
		committed := task.Committed{WorktreeChanges: &changes}
		b.applyToRun(run, task.Close(task.Exit{Ending: task.Exited, Committed: committed}))
	}
	parent := b.create(fromTrigger(draft("From an issue", "coder")))
	work(parent)
	b.apply(parent, task.Complete(task.Handoff{}, true))

	childDraft := draft("The owner's", "coder")
	childDraft.Parents = []task.ID{parent}
	child := b.create(childDraft)
	work(child)
	if card := b.get(child); card.Status != task.Review || !card.Untrusted {
		t.Errorf("the child is %s, and untrusted is %t", card.Status, card.Untrusted)
	}
}
