package store

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/health"
	"andon/internal/task"
)

func (b board) plan(run task.Run, steps []task.StepDraft) error {
	_, err := b.Runs.Plan(b.t.Context(), run, "The plan", steps)
	return err
}

// planAndEnd has the card's next run give a plan.
func (b board) planAndEnd(card task.ID, steps ...string) {
	b.t.Helper()
	run := b.wantClaims(card)[0]
	must(0, b.plan(run, stepDrafts(steps...)))(b.t)
	b.finish(run, 0, "")
}

func planFirst(d task.Draft) task.Draft {
	d.Plan = true
	return d
}

func TestPlanGivesItsCardStepsOnceItsRunHasClosed(t *testing.T) {
	b := newBoard(t)
	card := b.create(draft("Fan out", "shell"))
	run := b.wantClaims(card)[0]
	for range 2 {
		must(0, b.plan(run, stepDrafts("join a b", "a", "b")))(t)
	}
	b.wantSteps(card, "running: ")
	if outcome := b.finish(run, 0, "").Outcome; outcome != task.Planned {
		t.Errorf("the outcome is %s", outcome)
	}
	b.wantToRun("none", "a", "b", "join")
	b.wantStatus(card, task.Done)
}

func TestPlanIsRefusedWithItsCause(t *testing.T) {
	b := newBoard(t)
	b.create(withSteps(draft("Has steps", "shell"), "a"))
	b.create(draft("Plans", "shell"))
	claims := b.claim()
	elsewhere := task.Settings{Workspace: task.Workspace{Kind: task.Dir, Path: "/etc"}}
	for _, test := range []struct {
		run   task.Run
		steps []task.StepDraft
		want  string
	}{
		{claims[0].Run, stepDrafts("a"), "a step cannot plan"},
		{claims[1].Run, nil, "at least one step"},
		{claims[1].Run, stepDrafts("a b", "b a"), "cycle"},
		{claims[1].Run, []task.StepDraft{{Name: "a", Settings: task.Settings{Assignee: "One"}}}, "may not assign"},
		{claims[1].Run, []task.StepDraft{{Name: "a", Settings: elsewhere}}, "its card's workspace"},
	} {
		if err := b.plan(test.run, test.steps); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("the error is %v, want %q", err, test.want)
		}
	}
}

func TestNothingOfAProposedPlanStartsUntilItIsApprovedAsSeen(t *testing.T) {
	b := newBoard(t)
	card := b.create(planFirst(draft("Gift cards", "shell")))
	b.planAndEnd(card, "schema", "api schema", "pages api")
	b.wantSteps(card, "review: schema todo, api todo, pages todo")
	b.wantClaims()
	ids := b.stepIDs(card)
	b.wantRefused(card, task.Complete(task.Handoff{}, false), "approve its plan")
	b.wantRefused(card, task.Approve("", true), "only starts its steps")
	b.wantRefused(ids["schema"], task.Complete(task.Handoff{}, false), "waits for approval")

	seen := b.get(card).Version
	b.apply(ids["api"], task.Archive)
	b.wantRefused(card, task.IfVersion(seen, task.Approve("", false)), "has changed since you saw it")
	b.wantRefused(ids["api"], task.Reopen, "taken out")
	b.apply(card, task.Archive)
	b.apply(card, task.Reopen)
	b.wantSteps(card, "review: schema todo, pages todo")

	b.apply(card, task.Approve("", false))
	b.wantSteps(card, "todo: schema ready, pages todo")
	b.wantToRun("none", "schema", "pages")
	b.wantStatus(card, task.Done)
	b.wantRaised(health.Review, health.Review)
}

func TestRequestedChangesDropThePlanAndAskForAnother(t *testing.T) {
	b := newBoard(t)
	card := b.create(planFirst(draft("Gift cards", "shell")))
	b.planAndEnd(card, "a", "b a")
	b.apply(card, task.RequestChanges("One step is enough"))
	b.wantSteps(card, "ready: ")
	b.wantNoItems()

	b.planAndEnd(card, "a")
	b.wantRefused(b.stepIDs(card)["a"], task.Archive, "the only step")
	b.apply(card, task.Approve("", false))
	b.wantToRun("none", "a")
	b.wantStatus(card, task.Done)
}

func TestCardThatAsksForAPlanCannotBeDoneOrStartWorkWithoutOne(t *testing.T) {
	b := newBoard(t)
	card := b.create(planFirst(draft("Gift cards", "shell")))
	run := b.wantClaims(card)[0]
	_, completeErr := b.Runs.Apply(t.Context(), run, task.ByWorker(task.ReportComplete(task.Handoff{Summary: "Done"})))
	_, createErr := b.Tasks.CreateForWorker(t.Context(), run, draft("Starts at once", ""))
	for _, err := range []error{completeErr, createErr} {
		if !strings.Contains(fmt.Sprint(err), "asks for a plan") {
			t.Errorf("the error is %v", err)
		}
	}
	if outcome := b.finish(run, 0, "").Outcome; outcome != task.ProtocolViolation {
		t.Errorf("exit 0 without a plan is %s", outcome)
	}
}

func TestPlanPassesATrial(t *testing.T) {
	b := newBoard(t)
	ids, cause := b.createIncident(2, "boom")
	b.retry(cause, task.Retry{})
	b.planAndEnd(ids[0], "a")
	b.wantStatus(ids[1], task.Ready)
}

func TestWorkersMakeAtMostTwoThousandCardsBelowOnePersonsCard(t *testing.T) {
	b := newBoard(t)
	b.skipSyncs()
	many := func(n int) (steps []task.StepDraft) {
		for i := range n {
			steps = append(steps, task.StepDraft{Name: fmt.Sprint("s", i)})
		}
		return steps
	}
	root := b.wantClaims(b.create(draft("Root", "shell")))[0]
	child := must(b.Tasks.CreateForWorker(t.Context(), root, draft("Child", "")))(t).ID
	childRun := b.wantClaims(child)[0]
	must(0, b.plan(root, many(1000)))(t)

	// The first plan counts already, although its steps do not exist yet.
	if err := b.plan(childRun, many(1000)); !strings.Contains(fmt.Sprint(err), "have made 1,001") {
		t.Fatalf("the error is %v", err)
	}
	must(0, b.plan(childRun, many(999)))(t)
	b.finish(root, 0, "")
	b.finish(childRun, 0, "")
	_, err := b.Tasks.CreateForWorker(t.Context(), b.claim()[0].Run, draft("One more", ""))
	if !strings.Contains(fmt.Sprint(err), "have made 2,000") {
		t.Errorf("the error is %v", err)
	}
}
