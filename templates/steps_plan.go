package templates

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"andon/internal/cardspec"
	"andon/internal/task"
)

// InPlanField is the hidden field by which a form says that its page showed a step as part of a proposed plan.
const InPlanField = "in_plan"

// PlanCursorField is the query parameter that pages through the steps of a proposed plan.
const PlanCursorField = "after"

func withPlanCursor(path, cursor string) string {
	if cursor == "" {
		return path
	}
	return path + "?" + url.Values{PlanCursorField: {cursor}}.Encode()
}

// maxPlanBody is how many characters of a step's body a plan shows.
const maxPlanBody = 10_000

// PlanPage is one page of the steps of a proposed plan, with their bodies.
type PlanPage struct {
	Steps []task.Card
	// Cursor and FirstURL are empty on the first page, and NextURL on the last.
	Cursor, FirstURL, NextURL string
}

// HasPlanToApprove reports whether it is the card's plan that is in review, and not its work.
func (v CardView) HasPlanToApprove() bool {
	return v.Status == task.Review && v.Steps.Proposed
}

// planSteps returns the steps of the page, with what each comes after.
func (v CardView) planSteps() []task.Step {
	steps := make([]task.Step, len(v.PlanPage.Steps))
	for i, card := range v.PlanPage.Steps {
		steps[i].Card = card
		if j := slices.IndexFunc(v.StepList, func(step task.Step) bool { return step.ID == card.ID }); j >= 0 {
			steps[i].After = v.StepList[j].After
		}
	}
	return steps
}

// planStepFacts lists who runs a step, when, and those of its settings that differ from its card's.
func planStepFacts(step task.Step, card task.Settings, byID map[task.ID]task.Task) []string {
	facts := []string{cmp.Or(step.Assignee, "unassigned")}
	if order := describeOrder(step, byID); order != "" {
		facts = append(facts, order)
	}
	for _, setting := range cardspec.Settings {
		isShownAlready := slices.Contains([]string{"title", "body", "assignee"}, setting.Name)
		if value := setting.Format(step.Settings); !isShownAlready && value != "" && value != setting.Format(card) {
			facts = append(facts, strings.ToLower(setting.Label)+": "+shortLine(value))
		}
	}
	return facts
}
