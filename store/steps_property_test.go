package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"andon/internal/fault"
	"andon/internal/task"
)

// stepsModel is a board of cards with steps, in scratch folders and in a repository, on which anything may happen.
type stepsModel struct {
	*boardModel
	commits int
}

// A failure prints its seed, which -rapid.seed replays.
func TestCardsWithStepsStayTrueAndNeverStallUnseen(t *testing.T) {
	schema := emptyDatabase(t)
	rapid.Check(t, func(rt *rapid.T) {
		path := filepath.Join(t.TempDir(), "board.db")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			m := &stepsModel{boardModel: newBoardModel(rt, path, schema)}
			defer m.Close()
			policy := task.DefaultPolicy()
			policy.Profiles = map[string]task.Profile{
				"shell": {Completion: task.CompleteByExit},
				"coder": {
					Completion: task.CompleteByTools, Workspace: task.Workspace{Kind: task.Worktree, Path: "/shop"},
					Delivery: task.Delivery{Land: task.LandMerge, Review: task.ReviewAlways},
				},
			}
			m.SetPolicy(policy)
			m.create(rt)
			rt.Repeat(map[string]func(*rapid.T){
				"create":      m.create,
				"act":         m.act,
				"act again":   m.act,
				"link":        m.link,
				"succeed":     func(t *rapid.T) { m.succeed(m.drawRun(t)) },
				"all succeed": func(*rapid.T) { m.succeedUntilIdle() },
				"plan":        m.plan,
				"fail":        m.fail,
				"":            func(*rapid.T) { m.checkCards() },
			})
			time.Sleep(longestHold)
			m.succeedUntilIdle()
			m.checkCards()
			m.checkThatAllUnfinishedWaitForAPerson()
		})
	})
}

func (m *stepsModel) all() []task.Card {
	cards, err := m.Tasks.List(m.t.Context(), TaskFilter{Archived: true}, 0, 10_000)
	m.check(nil, err)
	return cards
}

func (m *stepsModel) drawCard(t *rapid.T) task.ID {
	cards := m.all()
	return cards[rapid.IntRange(0, len(cards)-1).Draw(t, "card")].ID
}

func (m *stepsModel) drawRun(t *rapid.T) task.Run {
	if len(m.open) == 0 {
		t.Skip("nothing runs")
	}
	return m.open[rapid.IntRange(0, len(m.open)-1).Draw(t, "run")]
}

func drawSteps(t *rapid.T) []task.StepDraft {
	shapes := [][]string{{"a"}, {"a", "b"}, {"a", "b a", "c b"}, etlSteps}
	return stepDrafts(rapid.SampledFrom(shapes).Draw(t, "steps")...)
}

func (m *stepsModel) create(t *rapid.T) {
	if len(m.all()) > 12 {
		t.Skip("there are enough cards")
	}
	d := draft("Card", rapid.SampledFrom([]string{"shell", "coder"}).Draw(t, "assignee"))
	d.MaxRetries = 1
	d.Status = rapid.SampledFrom([]task.Status{"", "", "", task.Triage}).Draw(t, "status")
	if d.Plan = rapid.IntRange(0, 3).Draw(t, "plan") == 3; !d.Plan {
		d.Steps = drawSteps(t)
	}
	m.check(m.Tasks.Create(t.Context(), "admin", d))
}

var actionsOnSteps = append([]task.Action{
	task.Approve("", false), task.Approve("", false), task.Complete(task.Handoff{}, true), task.Land, task.Reopen,
}, manualActions...)

func (m *stepsModel) act(t *rapid.T) {
	action := actionsOnSteps[rapid.IntRange(0, len(actionsOnSteps)-1).Draw(t, "action")]
	m.allowRefusal(m.Tasks.Apply(t.Context(), m.drawCard(t), "admin", action))
}

func (m *stepsModel) link(t *rapid.T) {
	m.allowRefusal(m.Tasks.Link(t.Context(), "admin", Link{Parent: m.drawCard(t), Child: m.drawCard(t)}))
}

func (m *stepsModel) plan(t *rapid.T) {
	run := m.drawRun(t)
	if _, err := m.Runs.Plan(t.Context(), run, "A plan", drawSteps(t)); fault.CodeOf(err) != fault.Forbidden {
		m.allowRefusal(nil, err)
	}
}

func (m *stepsModel) fail(t *rapid.T) {
	run := m.drawRun(t)
	exit := exitWith(1, "boom")
	if card := m.card(run.TaskID); card.EffectiveWorkspace.Kind == task.Worktree && rapid.Bool().Draw(t, "conflict") {
		conflicts := []task.Conflict{{Path: "a.go", HasMarkers: true}}
		exit = task.Exit{Ending: task.Exited, Committed: m.commit(card)}
		exit.Git = &task.GitResult{Outcome: task.Conflicted, Conflicts: conflicts, Marked: true}
	} else if run.Stage == task.StageLand {
		exit.Git = &task.GitResult{Outcome: task.LandFailed, Reason: "boom"}
	}
	m.end(run, exit)
}

func (m *stepsModel) commit(card task.Card) task.Committed {
	m.commits++
	return task.Committed{WorktreeChanges: &task.WorktreeChanges{
		Commit: fmt.Sprint("c", m.commits), Location: task.Location{Repository: "/shop/.git"},
		BaseBranch: card.EffectiveBase, BaseSetting: card.EffectiveBase,
	}}
}

func (m *stepsModel) succeed(run task.Run) {
	exit := exitWith(0, "")
	switch card := m.card(run.TaskID); {
	case run.Stage == task.StageLand:
		exit.Git = &landed
	case card.EffectiveWorkspace.Kind == task.Worktree:
		exit.Committed = m.commit(card)
	}
	if run.Purpose == task.ToPlan {
		m.allowRefusal(m.Runs.Plan(m.t.Context(), run, "A plan", stepDrafts(etlSteps...)))
	} else {
		complete := task.ByWorker(task.ReportComplete(task.Handoff{Summary: "ok"}))
		m.allowRefusal(m.Runs.Apply(m.t.Context(), run, complete))
	}
	m.end(run, exit)
}

func (m *stepsModel) end(run task.Run, exit task.Exit) {
	m.check(m.Runs.Apply(m.t.Context(), run, task.Close(exit)))
	m.open = slices.DeleteFunc(m.open, func(r task.Run) bool { return r.ID == run.ID })
}

// dispatch claims once, and checks that no step starts while its card or a step before it holds it back.
func (m *stepsModel) dispatch() {
	time.Sleep(time.Hour)
	for _, c := range m.claimDue().Runs {
		m.open = append(m.open, c.Run)
		if c.Task.HasSteps() && c.Run.HasWorker() {
			m.t.Fatalf("%s has steps, and starts a worker", c.Task.ID)
		}
		if c.Task.IsStep() && (c.Task.Dropped || m.card(c.Task.PartOf).Steps.Proposed) {
			m.t.Fatalf("%s starts, although no one has approved it", c.Task.ID)
		}
	}
}

func (m *stepsModel) succeedUntilIdle() {
	for m.dispatch(); len(m.open) > 0; m.dispatch() {
		m.succeed(m.open[0])
	}
}

// checkCards checks what each card says of its steps.
func (m *stepsModel) checkCards() {
	m.checkNotices()
	m.dispatch()
	cards := m.all()
	for _, card := range cards {
		var want task.StepCounts
		for _, step := range cards {
			if step.PartOf != card.ID || step.Dropped {
				continue
			}
			want.Total++
			want.Done += countIf(step.Finished())
			want.Running += countIf(step.Status == task.Running)
			want.Stopped += countIf(!step.Finished() && step.IsStopped())
			mayStart := card.LetsStepsRun() && step.OpenParents == 0
			if step.Status.Queued() && mayStart != (step.Status == task.Ready) {
				m.t.Fatalf("%s is %s in a card that is %s: %+v", step.Step, step.Status, card.Status, step.Waiting)
			}
			if card.Status == task.Archived && step.Status != task.Archived && step.Status != task.Done {
				m.t.Fatalf("%s is %s in an archived card", step.Step, step.Status)
			}
		}
		if card.Steps.StepCounts != want {
			m.t.Fatalf("%s counts %+v, and has %+v", card.ID, card.Steps.StepCounts, want)
		}
		if (card.Finished() || card.Stage.PastWork()) && want.Done < want.Total {
			m.t.Fatalf("%s is %s at the stage %s, with %s", card.ID, card.Status, card.Stage, want.Describe())
		}
	}
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// checkThatAllUnfinishedWaitForAPerson follows what each card waits for, which must lead to a red row.
func (m *stepsModel) checkThatAllUnfinishedWaitForAPerson() {
	items, err := m.Attention(m.t.Context(), AttentionLimits{Items: 1000, Cards: 1000})
	m.check(nil, err)
	listed := map[task.ID]bool{}
	for _, item := range items {
		for _, card := range item.Cards {
			listed[card.ID] = true
		}
	}
	cards := m.all()
	var leadsToRow func(card task.Card, depth int) bool
	leadsToRow = func(card task.Card, depth int) bool {
		if listed[card.ID] || card.Status != task.Todo || depth > len(cards) {
			return listed[card.ID]
		}
		if card.OpenParent.ID != "" {
			return leadsToRow(m.card(card.OpenParent.ID), depth+1)
		}
		return slices.ContainsFunc(cards, func(step task.Card) bool {
			return step.PartOf == card.ID && step.OpenParents > 0 && leadsToRow(step, depth+1)
		})
	}
	for _, card := range cards {
		isClosed := card.Status == task.Done || card.Status == task.Archived
		if isClosed == leadsToRow(card, 0) {
			m.t.Fatalf("%s (%s) is %s, waits for %+v, and listed is %v",
				card.ID, card.Step, card.Status, card.Waiting, listed[card.ID])
		}
	}
}
