package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"andon/internal/task"
)

// stageModel is a board whose cards work in one repository, and whose profiles' reviews and landings keep changing.
type stageModel struct {
	*boardModel
	commits int
}

var (
	stageActions = slices.Concat(manualActions, []task.Action{
		task.Approve("", false), task.Approve("", false), task.Approve("", true), task.Land,
		task.Complete(task.Handoff{}, true), keepTheCards, mergeOnForge, task.PullRequestClosed(7),
	})
	keepTheCards = task.Resolve(map[string]task.Side{"logo.png": task.CardSide})
	mergeOnForge = task.PullRequestMerged(7, "main", "m1")
	landModes    = []task.LandMode{task.LandMerge, task.LandNone, task.LandPR}
	conflicts    = []task.Conflict{{Path: "logo.png", With: "main"}}
	gitFailures  = []task.GitResult{
		{Outcome: task.Conflicted, Conflicts: conflicts},
		{Outcome: task.CheckFailed, Check: &task.CheckResult{Error: "exit 1"}},
		{Outcome: task.ReviewRequested, Reason: "it has changed"},
		{Outcome: task.RunBlocked, Reason: "it has a secret"},
		{Outcome: task.LandFailed, Reason: "there is no base"},
		deferredBy(task.BaseFailsCheck),
		deferredBy(task.CheckoutInTheWay),
	}
)

func TestEveryCardCanBeDeliveredWhateverHappensAtItsStages(t *testing.T) {
	schema := emptyDatabase(t)
	rapid.Check(t, func(rt *rapid.T) {
		path := filepath.Join(t.TempDir(), "board.db")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			m := &stageModel{boardModel: newBoardModel(rt, path, schema)}
			defer m.Close()
			m.reload(rt)
			for range rapid.IntRange(1, 4).Draw(rt, "cards") {
				m.create(rt)
			}
			rt.Repeat(map[string]func(*rapid.T){
				"create":         m.create,
				"pass a run":     func(t *rapid.T) { m.pass(m.anyRun(t)) },
				"pass every run": func(*rapid.T) { m.passEveryRun() },
				"fail a run":     m.fail,
				"act":            m.actAtAnyStage,
				"reassign":       m.reassign,
				"link or unlink": m.linkOrUnlink,
				"retry":          m.retry,
				"wait":           func(*rapid.T) { time.Sleep(time.Hour) },
				"reload":         m.reload,
				"": func(*rapid.T) {
					m.claim()
					m.checkEveryCard()
				},
			})
			m.deliverEverything()
		})
	})
}

func emptyDatabase(t *testing.T) []byte {
	path := filepath.Join(t.TempDir(), "empty.db")
	if err := must(Open(t.Context(), path, testPolicy()))(t).Close(); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(path))(t)
}

func (m *stageModel) reload(t *rapid.T) {
	policy := task.DefaultPolicy()
	policy.DefaultAssignee = "agent"
	policy.Profiles = map[string]task.Profile{"critic": {Completion: task.CompleteByTools}}
	for _, name := range modelProfiles[1:] {
		policy.Profiles[name] = task.Profile{
			Completion: task.CompleteByTools,
			Workspace:  task.Workspace{Kind: task.Worktree, Path: "/srv/shop"},
			Delivery: task.Delivery{
				Review:   rapid.SampledFrom([]task.ReviewMode{task.ReviewAsked, task.ReviewAlways}).Draw(t, "review"),
				Reviewer: rapid.SampledFrom([]string{"", "", "critic"}).Draw(t, "reviewer"),
				Land:     rapid.SampledFrom(landModes).Draw(t, "land"),
			},
		}
	}
	m.SetPolicy(policy)
}

func (m *stageModel) actAtAnyStage(t *rapid.T) {
	action := stageActions[rapid.IntRange(0, len(stageActions)-1).Draw(t, "action")]
	m.allowRefusal(m.Tasks.Apply(t.Context(), m.anyCard(t), "admin", action))
}

// claim starts all that may run, and checks each landing and each card that is left to wait for a base.
func (m *stageModel) claim() {
	for _, c := range m.claimDue().Runs {
		if c.Run.Stage == task.StageLand {
			m.checkLanding(c)
		}
		m.open = append(m.open, c.Run)
	}
	for _, card := range m.list() {
		if card.Landing.Wait == task.WaitBase && !card.Waiting.NeedsPerson {
			m.t.Fatalf("%s waits for a base that has no row: %+v", card.ID, card.State)
		}
		if card.Status == task.Ready && len(m.open) == 0 && !card.Waiting.IsLasting() && card.Waiting.Until.IsZero() {
			m.t.Fatalf("nothing runs, and %s %s", card.ID, card.Waiting.Detail)
		}
	}
}

func (m *stageModel) checkLanding(c Claim) {
	first, err := m.Tasks.LandsFirst(m.t.Context(), c.Task, 1)
	m.check(nil, err)
	switch {
	case slices.ContainsFunc(m.open, func(r task.Run) bool { return r.Base == c.Run.Base }):
		m.t.Fatalf("%s lands beside another card", c.Task.ID)
	case c.Task.Review.Approved == "" || c.Task.Review.NeedsPerson:
		m.t.Fatalf("%s lands with no approval: %+v", c.Task.ID, c.Task.Review)
	case c.Task.Review.ApprovedBy == "" && strings.Contains(c.Task.LastWarning, "sent to review"):
		m.t.Fatalf("%s lands although neither a worker nor a person has passed it", c.Task.ID)
	case c.Task.Landing.Mode != c.Policy.LandModeOf(c.Task):
		m.t.Fatalf("%s lands by %s, which its profile does not say", c.Task.ID, c.Task.Landing.Mode)
	case len(first) > 0 || c.Task.OpenParents > 0:
		m.t.Fatalf("%s lands before its parents", c.Task.ID)
	}
}

// pass ends a run with the best result for its stage.
func (m *stageModel) pass(run task.Run) {
	exit := exitWith(0, "")
	before := m.card(run.TaskID)
	switch {
	case run.Stage == task.StageWork:
		m.report(run, task.ReportComplete(task.Handoff{Summary: "ok"}))
		exit.Committed.WorktreeChanges = m.commit()
	case run.Stage == task.StageReview:
		m.report(run, task.ReportApproval("ok"))
	case before.Landing.Mode == task.LandPR:
		exit.Git = &task.GitResult{Outcome: task.Pushed, PullRequest: task.PullRequest{Pushed: "c", Number: 7}}
	default:
		exit.Git = &landed
	}
	m.end(run, exit)
	after := m.card(run.TaskID)
	if before.Status == task.Running && after.Status == task.Done && before.LandMode.Lands() && !after.Landing.Landed {
		m.t.Fatalf("%s is done, and has not landed", after.ID)
	}
}

func (m *stageModel) passEveryRun() {
	for len(m.open) > 0 {
		m.pass(m.open[0])
	}
}

func (m *stageModel) fail(t *rapid.T) {
	run := m.anyRun(t)
	exit := rapid.SampledFrom([]task.Exit{exitWith(1, "boom"), {Ending: task.KeeperLost}}).Draw(t, "exit")
	switch otherwise := rapid.Bool().Draw(t, "otherwise"); {
	case run.Stage == task.StageReview && otherwise:
		m.report(run, task.ReportChanges("no"))
	case run.Stage == task.StageLand:
		exit.Git = new(rapid.SampledFrom(gitFailures).Draw(t, "result"))
		if exit.Git.Outcome == task.ReviewRequested {
			exit.Committed.WorktreeChanges = m.commit()
		}
	case run.Stage == task.StageWork && otherwise:
		exit.Git = &task.GitResult{Outcome: task.Conflicted, Conflicts: conflicts}
	case run.Stage == task.StageWork:
		exit.Committed.WorktreeChanges = m.commit() // A person may send this work to review.
	}
	m.end(run, exit)
}

func (m *stageModel) report(run task.Run, verdict task.Action) {
	m.allowRefusal(m.Runs.Apply(m.t.Context(), run, task.ByWorker(verdict)))
}

func (m *stageModel) commit() *task.WorktreeChanges {
	m.commits++
	location := task.Location{Repository: "/srv/shop/.git"}
	return &task.WorktreeChanges{Commit: fmt.Sprint("c", m.commits), Location: location, BaseBranch: "main"}
}

func (m *stageModel) end(run task.Run, exit task.Exit) {
	m.check(m.Runs.Apply(m.t.Context(), run, task.Close(exit)))
	m.open = slices.DeleteFunc(m.open, func(r task.Run) bool { return r.ID == run.ID })
}

// deliverEverything has every run pass, and a person say yes to all that asks for one. Every card must then be done.
func (m *stageModel) deliverEverything() {
	yes := []task.Action{task.Reopen, task.Approve("", false), task.Promote("yes"), mergeOnForge}
	for range 20 * len(m.cards) {
		m.passEveryRun()
		bases, err := m.Bases.List(m.t.Context())
		m.check(nil, err)
		for _, base := range bases {
			m.check(m.Bases.Retry(m.t.Context(), base.ID, "admin", ""))
		}
		unfinished := slices.DeleteFunc(m.list(), task.Card.Finished)
		if len(unfinished) == 0 {
			return
		}
		for _, card := range unfinished {
			for _, action := range yes {
				if !m.card(card.ID).Finished() {
					m.allowRefusal(m.Tasks.Apply(m.t.Context(), card.ID, "admin", action))
				}
			}
		}
		time.Sleep(time.Hour)
		m.claim()
	}
	m.t.Fatalf("these cards never finish: %+v", slices.DeleteFunc(m.list(), task.Card.Finished))
}
