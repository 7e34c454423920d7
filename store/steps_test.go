package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
)

// stepDrafts takes a step as its name, followed by those that it comes after: "load customers prices".
func stepDrafts(steps ...string) []task.StepDraft {
	var drafts []task.StepDraft
	for _, step := range steps {
		names := strings.Fields(step)
		drafts = append(drafts, task.StepDraft{Name: names[0], After: names[1:]})
	}
	return drafts
}

func withSteps(d task.Draft, steps ...string) task.Draft {
	d.Steps = stepDrafts(steps...)
	return d
}

var etlSteps = []string{"extract", "customers extract", "prices extract", "load customers prices"}

// stepIDs returns the ids of a card's steps by their names.
func (b board) stepIDs(card task.ID) map[string]task.ID {
	b.t.Helper()
	ids := map[string]task.ID{}
	for _, step := range must(b.Tasks.Details(b.t.Context(), card))(b.t).StepList {
		ids[step.Step] = step.ID
	}
	return ids
}

// wantSteps compares a card's status and its steps' with a text such as "todo: extract done, load ready".
func (b board) wantSteps(card task.ID, want string) {
	b.t.Helper()
	details := must(b.Tasks.Details(b.t.Context(), card))(b.t)
	var steps []string
	for _, step := range details.StepList {
		steps = append(steps, step.Step+" "+string(step.Status))
	}
	if got := string(details.Status) + ": " + strings.Join(steps, ", "); got != want {
		b.t.Fatalf("the card is %q, want %q", got, want)
	}
}

// runToEnd lets every run succeed until none starts, but for those of one step, and returns which steps ran.
func (b board) runToEnd(failing string) (ran []string) {
	b.t.Helper()
	for claims := b.claim(); len(claims) > 0; claims = b.claim() {
		for _, claim := range claims {
			ran = append(ran, claim.Task.Step)
			if claim.Task.Step == failing {
				b.finish(claim.Run, 1, "KeyError: currency")
			} else {
				b.finish(claim.Run, 0, claim.Task.Step+" is done")
			}
		}
	}
	return ran
}

func (b board) wantToRun(failing string, want ...string) {
	b.t.Helper()
	if ran := b.runToEnd(failing); !slices.Equal(ran, want) {
		b.t.Fatalf("ran %v, want %v", ran, want)
	}
}

func (b board) wantRefused(id task.ID, action task.Action, want string) {
	b.t.Helper()
	_, err := b.Tasks.Apply(b.t.Context(), id, "admin", action)
	if err == nil || fault.CodeOf(err) == fault.Internal || !strings.Contains(err.Error(), want) {
		b.t.Fatalf("the error is %v, want a refusal with %q", err, want)
	}
}

func TestCardIsDoneOnlyWhenAllOfItsStepsAre(t *testing.T) {
	b := newBoard(t)
	card := b.create(withSteps(draft("ETL", "shell"), etlSteps...))
	child := b.create(draft("Report", "one", card))
	b.wantWait(card, task.WaitSteps)

	b.wantToRun("prices", "extract", "customers", "prices", "prices")
	b.wantSteps(card, "todo: extract done, customers done, prices blocked, load todo")
	if why := b.wantWait(card, task.WaitSteps); !why.NeedsPerson || !strings.Contains(why.Detail, "prices") {
		t.Errorf("the card says %+v", why)
	}
	b.wantRefused(card, task.Complete(task.Handoff{}, true), "with 2 of 4 steps done")
	b.wantRefused(card, task.Unblock(""), "unblock the step that has stopped")
	b.wantStatus(child, task.Todo)

	b.apply(b.stepIDs(card)["prices"], task.Unblock(""))
	b.wantToRun("none", "prices", "load", "")
	done := b.get(card)
	if done.Status != task.Done || done.Summary != "load is done" || done.Attempts != 0 || done.StartedAt.IsZero() {
		t.Errorf("the card is %+v", done.State)
	}
}

func TestStepsInheritWhatTheyDoNotSet(t *testing.T) {
	b := newBoard(t)
	d := withSteps(draft("ETL", "shell"), "Plain", "own")
	d.Priority, d.Tenant, d.MaxRetries, d.AtMostOnce = 5, "acme", 3, true
	d.Steps[1].Assignee, d.Steps[1].Given = "one", []string{"priority", "at_most_once"}
	card := b.create(d)
	ids := b.stepIDs(card)

	want := task.Settings{
		Title: "Plain", Assignee: "shell", Priority: 5, Tenant: "acme", MaxRetries: 3, AtMostOnce: true,
	}
	if got := b.get(ids["plain"]).Settings; got != want {
		t.Errorf("the first step has %+v", got)
	}
	b.apply(card, task.Edit(func(s *task.Settings) error {
		s.Priority, s.Tenant, s.Workspace = 9, "globex", task.Workspace{Kind: task.Dir, Path: "/srv"}
		return nil
	}))
	want = task.Settings{Title: "own", Assignee: "one", Tenant: "globex", MaxRetries: 3}
	if own := b.get(ids["own"]); own.Settings != want || own.EffectiveWorkspace.Path != "/srv" {
		t.Errorf("the second step has %+v in %v", own.Settings, own.EffectiveWorkspace)
	}
	if got := b.get(ids["plain"]).Priority; got != 9 {
		t.Errorf("the first step kept the priority %d", got)
	}
}

func TestStepsWaitWhileTheirCardDoes(t *testing.T) {
	b := newBoard(t)
	first := draft("First", "shell")
	first.Status = task.Triage
	parent := b.create(first)
	card := b.create(withSteps(draft("ETL", "shell", parent), "a", "b a"))
	ids := b.stepIDs(card)
	b.wantWait(ids["a"], task.WaitCard)
	b.wantClaims()

	b.apply(parent, task.Complete(task.Handoff{}, false))
	run := b.wantClaims(ids["a"])[0]
	b.apply(card, task.Block("not tonight", ""))
	if closed := b.finish(run, 143, ""); closed.Outcome != task.Reclaimed {
		t.Errorf("the step's run is %s after its card was blocked", closed.Outcome)
	}
	b.wantClaims()
	b.apply(card, task.Unblock(""))
	b.wantToRun("none", "a", "b")
	b.wantStatus(card, task.Done)
}

func TestArchivingACardArchivesItsUnfinishedStepsAndReopeningResumesThem(t *testing.T) {
	b := newBoard(t)
	card := b.create(withSteps(draft("ETL", "shell"), etlSteps...))
	b.runToEnd("prices")
	b.apply(card, task.Archive)
	b.wantSteps(card, "archived: extract done, customers done, prices archived, load archived")
	b.wantNoItems()

	b.apply(card, task.Reopen)
	b.wantToRun("none", "prices", "load")
	b.wantRaised(health.Cause)
	b.apply(card, task.Reopen)
	b.wantToRun("none", "extract", "customers", "prices", "load")
	b.wantStatus(card, task.Done)
}

func TestReopeningAStepReopensItsCardAndTheStepsAfterIt(t *testing.T) {
	b := newBoard(t)
	card := b.create(withSteps(draft("ETL", "shell"), etlSteps...))
	ids := b.stepIDs(card)
	b.runToEnd("none")
	b.apply(ids["prices"], task.Reopen)
	b.wantSteps(card, "todo: extract done, customers done, prices ready, load todo")

	// A step that is running has read the old inputs, so it starts again too.
	b.finish(b.wantClaims(ids["prices"])[0], 0, "")
	load := b.wantClaims(ids["load"])[0]
	b.apply(ids["customers"], task.Reopen)
	b.finish(load, 0, "")
	b.wantToRun("none", "customers", "load")
	b.wantStatus(card, task.Done)
}

func TestStepThatIsArchivedUnfinishedIsARedRow(t *testing.T) {
	b := newBoard(t)
	card := b.create(withSteps(draft("ETL", "shell"), "a", "last a"))
	last := b.stepIDs(card)["last"]
	b.apply(last, task.Archive)
	b.wantToRun("none", "a")
	b.wantStatus(card, task.Todo)
	b.onlyItem()

	b.apply(card, task.Archive)
	b.wantNoItems()
	b.apply(last, task.Reopen)
	b.wantToRun("none", "last")
	b.wantStatus(card, task.Done)
}

func TestLinkThatWouldMakeStepsWaitForThemselvesIsRefused(t *testing.T) {
	b := newBoard(t)
	before := b.create(draft("Before", ""))
	card := b.create(withSteps(draft("ETL", "", before), "a", "b"))
	ids := b.stepIDs(card)
	afterStep := b.create(draft("After a step", "", ids["a"]))
	afterCard := b.create(draft("After the card", "", card))
	for _, link := range []Link{
		{Parent: card, Child: ids["a"]}, {Parent: ids["a"], Child: card}, {Parent: ids["b"], Child: before},
		{Parent: afterStep, Child: card}, {Parent: afterCard, Child: ids["b"]},
	} {
		if _, err := b.Tasks.Link(t.Context(), "admin", link); err == nil || !strings.Contains(err.Error(), "cycle") {
			t.Errorf("linking %+v gave %v", link, err)
		}
	}
	must(b.Tasks.Link(t.Context(), "admin", Link{Parent: afterStep, Child: ids["b"]}))(t)
}

func TestCardWithAThousandStepsIsCreatedWholeOrNotAtAll(t *testing.T) {
	b := newBoard(t)
	names := []string{"s0"}
	for i := 1; i < task.MaxSteps; i++ {
		names = append(names, fmt.Sprintf("s%d s%d", i, i-1))
	}
	missingParent := withSteps(draft("Chain", "shell", "t_00000000"), names...)
	if _, err := b.Tasks.Create(t.Context(), "admin", missingParent); err == nil || b.head() != 0 {
		t.Fatalf("the error is %v, and the last event is %d", err, b.head())
	}
	card := b.create(withSteps(draft("Chain", "shell"), names...))
	steps := must(b.Tasks.List(t.Context(), TaskFilter{PartOf: card}, 0, 2000))(t)
	if len(steps) != task.MaxSteps || b.get(card).Steps.Total != task.MaxSteps {
		t.Errorf("it has %d steps, and counts %+v", len(steps), b.get(card).Steps)
	}
	b.wantClaims(steps[0].ID)
}

func TestRemovingACardRemovesItsSteps(t *testing.T) {
	b := newBoard(t)
	d := withSteps(draft("ETL", "shell"), etlSteps...)
	d.Steps[0].Body = "password=hunter2hunter2"
	card := b.create(d)
	ids := b.stepIDs(card)
	child := b.create(draft("Uses a step", "", ids["load"]))
	b.runToEnd("prices")
	b.apply(card, task.Archive)
	for id, want := range map[task.ID]string{ids["prices"]: "remove its card", card: string(child) + " is unfinished"} {
		if _, err := b.Tasks.Remove(t.Context(), "admin", Target{Card: id}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("removing %s gave %v, want %q", id, err, want)
		}
	}

	b.apply(child, task.Archive)
	must(b.Tasks.Remove(t.Context(), "admin", Target{Card: card}))(t)
	b.finishRemovals()
	if left := must(b.Tasks.List(t.Context(), TaskFilter{Archived: true}, 0, 10))(t); len(left) != 1 {
		t.Errorf("%d cards are left, want only the child", len(left))
	}
	for _, text := range []string{"hunter2hunter2", "KeyError"} {
		if strings.Contains(string(b.files()), text) {
			t.Errorf("the database still has %q", text)
		}
	}
}

func TestStepsShareTheirCardsCostLimit(t *testing.T) {
	b := newBoard(t)
	b.useAgent(func(_ *task.Policy, coder *task.Profile) { coder.MaxInProgress = 0 })
	d := withSteps(draft("Refactor", "coder"), "a", "b")
	d.MaxCost = 3 * task.Dollar
	card := b.create(d)
	ids := b.stepIDs(card)
	runs := b.wantClaims(ids["a"], ids["b"])
	usage := task.Usage{CostUSD: new(2 * task.Dollar)}
	for _, run := range runs {
		b.applyToRun(run, task.RecordProgress(task.Progress{Usage: usage}))
	}
	for _, run := range runs {
		if stop := must(b.Runs.Get(t.Context(), run.ID))(t).StopReason; stop != task.OverBudget {
			t.Fatalf("a step goes on with the stop %q, although the two have spent $4 of $3", stop)
		}
		b.applyToRun(run, task.Close(task.Exit{Ending: task.Stopped, Usage: usage}))
		b.wantClaims()
	}
	b.wantSteps(card, "blocked: a todo, b todo")
	if stopped := b.get(card); stopped.Cost() != 4*task.Dollar || stopped.RaisedCostLimit != 6*task.Dollar {
		t.Errorf("the card has cost %s, and offers the limit %s", stopped.Cost(), stopped.RaisedCostLimit)
	}
	b.wantRefused(card, task.Unblock(""), "higher max_cost_usd")
	b.apply(card, task.WithCostLimit(6*task.Dollar, task.Unblock("")))
	if allowance := b.wantClaims(ids["a"], ids["b"])[0].Allowance; allowance != 2*task.Dollar {
		t.Errorf("a step may spend %s, want what is left of the card's limit", allowance)
	}
}
