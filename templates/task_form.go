package templates

import (
	"net/url"
	"slices"

	"andon/internal/cardspec"
	"andon/internal/task"
)

// TaskFormView is the form that creates or edits a card.
type TaskFormView struct {
	Form
	Card   task.History // Card is zero for a new card.
	Policy *task.Policy
	// SuggestedParents are offered by their titles in the form for a new card.
	SuggestedParents []task.Ref
}

func (v TaskFormView) submitLabel() string {
	if v.Card.ID == "" {
		return "Create card"
	}
	return "Save"
}

func (v TaskFormView) cancelURL() string {
	if v.Card.ID == "" {
		return "/"
	}
	return URLAfterEdit(v.Card, v.Values)
}

// URLAfterEdit returns the page that a card's form leads back to. For a step of a proposed plan, that is its place
// in the plan.
func URLAfterEdit(card task.History, form url.Values) string {
	if card.IsInProposedPlan() {
		return withPlanCursor(TaskURL(card.PartOf), form.Get(PlanCursorField)) + "#plan-" + string(card.ID)
	}
	return TaskURL(card.ID)
}

// notForSteps names the settings that only a whole card can have.
var notForSteps = []string{"plan", "branch_name", "base"}

// settings lists the form's basic or advanced settings. Checkboxes are listed apart, because each takes a whole row.
func (v TaskFormView) settings(advanced, checkboxes bool) []cardspec.Setting {
	return slices.DeleteFunc(slices.Clone(cardspec.Settings), func(s cardspec.Setting) bool {
		return s.Advanced != advanced || (s.Control == cardspec.Checkbox) != checkboxes || !v.offers(s)
	})
}

// offers reports whether a setting applies to the card. Steps share their card's cost limit, so a step has that field
// only if it has a limit besides, as it does under another profile that sets one.
func (v TaskFormView) offers(s cardspec.Setting) bool {
	switch {
	case !v.Card.IsStep():
		return true
	case s.Name == "max_cost_usd":
		return v.Card.CostLimit > 0
	default:
		return !slices.Contains(notForSteps, s.Name)
	}
}

func (v TaskFormView) placeholder(s cardspec.Setting) string {
	if s.Default != nil {
		return s.Default(v.Policy)
	}
	return s.Placeholder
}
