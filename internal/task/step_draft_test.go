package task

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// stepDrafts takes a step as its name, followed by those that it comes after.
func stepDrafts(steps ...string) []StepDraft {
	var drafts []StepDraft
	for _, step := range steps {
		names := strings.Fields(step)
		drafts = append(drafts, StepDraft{Name: names[0], After: names[1:]})
	}
	return drafts
}

func TestStepsKeepTheirOrderUnlessOneMustComeLater(t *testing.T) {
	steps, err := CleanSteps(stepDrafts("Load PRICES extract extract", "zip", "extract", "prices extract"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range steps {
		got = append(got, fmt.Sprint(step.Name, " ", step.Title, step.After))
	}
	const want = "extract extract[], prices prices[extract], load Load[extract prices], zip zip[]"
	if got := strings.Join(got, ", "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadStepsAreRefusedWithTheirCause(t *testing.T) {
	with := func(s Settings) []StepDraft { return []StepDraft{{Name: "ok"}, {Name: "a", Settings: s}} }
	for _, test := range []struct {
		steps []StepDraft
		index int
		want  string
	}{
		{stepDrafts("a a"), 0, "cycle, so none of them could start: a comes after a"},
		{stepDrafts("x a", "a b", "b c", "c a"), 3, "c comes after a, which comes after b, which comes after c"},
		{stepDrafts("a", "b z"), 1, `step b comes after "z", but there is no such step: the steps are a`},
		{stepDrafts("a", "A"), 1, "two steps are named a"},
		{stepDrafts("../a"), 0, "is not a name"},
		{with(Settings{Branch: "b"}), 1, "step a: a step's branch"},
		{with(Settings{Base: "b"}), 1, "lands in its card's branch"},
		{with(Settings{Plan: true}), 1, "cannot plan"},
		{with(Settings{MaxCost: Dollar}), 1, "applies to all steps together"},
		{with(Settings{Workspace: Workspace{Kind: Worktree, Path: "/other"}}), 1, "its card's repository"},
	} {
		_, err := CleanSteps(test.steps)
		refused, ok := errors.AsType[*StepError](err)
		if !ok || refused.Index != test.index || !strings.Contains(err.Error(), test.want) {
			t.Errorf("the error is %#v (%[1]v), want %q for the step %d", err, test.want, test.index)
		}
	}
}

func TestStepsPastALimitAreRefused(t *testing.T) {
	generate := func(n int, fill func(*StepDraft)) []StepDraft {
		steps := make([]StepDraft, n)
		for i := range steps {
			steps[i].Name = fmt.Sprint("s", i)
			fill(&steps[i])
		}
		return steps
	}
	body := strings.Repeat("x", 200<<10)
	for want, steps := range map[string][]StepDraft{
		"the limit is 1000":      generate(MaxSteps+1, func(*StepDraft) {}),
		"10,000 names in after":  generate(200, func(s *StepDraft) { s.After = make([]string, 51) }),
		"larger than the limit ": generate(50, func(s *StepDraft) { s.Body = body }),
	} {
		if _, err := CleanSteps(steps); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
