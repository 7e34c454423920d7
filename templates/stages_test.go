package templates

import (
	"strings"
	"testing"

	"andon/internal/task"
)

func TestAStepIsGreenOnlyForTheWorkAsItStands(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*CardView)
		want   string
	}{
		"as approved": {func(*CardView) {}, "✓Work ✓Check ✓Approved by critic ✓Approved by ada ◔Land in main"},
		"edited since its check": {
			func(v *CardView) {
				v.Status, v.Stage, v.Review = task.Review, task.StageReview, task.ReviewState{}
				v.Changes.Commit = "edited"
			},
			"✓Work ○Check ◆You ○Land in main",
		},
		"blocked by the check on its merge": {
			func(v *CardView) { v.Status, v.LastOutcome = task.Blocked, task.CheckFailed },
			"✓Work ▲Check failed ✓Approved by critic ✓Approved by ada ■Land in main",
		},
		"sent to review after a crash": {
			func(v *CardView) {
				v.Status, v.Stage, v.Review = task.Review, task.StageReview, task.ReviewState{}
				v.Runs[0].Outcome, v.Runs[0].Check = task.Crashed, nil
			},
			"▲Work ○Check ◆You ○Land in main",
		},
		"back at work after its approval": {
			func(v *CardView) { v.Stage = task.StageWork },
			"◔Work ○Check ○Review by critic ○You ○Land in main",
		},
	} {
		var v CardView
		v.Profile.Check, v.Profile.Reviewer = []string{"true"}, "critic"
		v.Status, v.Stage, v.LandMode = task.Ready, task.StageLand, task.LandMerge
		v.Review = task.ReviewState{ApprovedBy: "ada", Reviewer: "critic", Verdict: task.Approved}
		checked := task.WorktreeChanges{Commit: "checked", BaseBranch: "main"}
		checked.Repository = "/shop/.git"
		v.Changes = new(checked)
		v.Runs = []task.Run{{Check: &task.CheckResult{Passed: true}, Changes: &checked}}
		c.change(&v)

		var steps []string
		for _, step := range v.stages() {
			steps = append(steps, step.symbol+step.label)
		}
		if got := strings.Join(steps, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestARowDescribesTheWorkAsItStands(t *testing.T) {
	run := task.Run{Check: &task.CheckResult{Passed: true}, Changes: &task.WorktreeChanges{Commit: "a", Files: 1}}
	var card task.Task
	card.Changes = &task.WorktreeChanges{Commit: "edited", Files: 2, Insertions: 5}
	if got, want := reviewSummary(card, &run), " · 2 files, +5 −0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
