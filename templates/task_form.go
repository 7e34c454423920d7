package templates

import (
	"andon/internal/cardspec"
	"andon/internal/task"
)

// TaskFormView is the form that creates or edits a card.
type TaskFormView struct {
	Form
	ID     task.ID // ID is empty for a new card.
	Policy *task.Policy
}

func (v TaskFormView) submitLabel() string {
	if v.ID == "" {
		return "Create card"
	}
	return "Save"
}

func (v TaskFormView) cancelURL() string {
	if v.ID == "" {
		return "/"
	}
	return TaskURL(v.ID)
}

func (v TaskFormView) placeholder(s cardspec.Setting) string {
	if s.Default != nil {
		return s.Default(v.Policy)
	}
	return s.Placeholder
}
