package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/templates"
)

// maxSuggestedParents is how many cards the form for a new card offers to wait for.
const maxSuggestedParents = 200

func (s *server) newTaskPage(w http.ResponseWriter, r *http.Request) error {
	parents, err := s.store.Tasks.NewestUnfinished(r.Context(), maxSuggestedParents)
	if err != nil {
		return err
	}
	policy := s.store.Policy()
	assignee := cmp.Or(r.Form.Get("assignee"), policy.DefaultAssignee)
	if names := policy.ProfileNames(); len(names) == 1 {
		assignee = cmp.Or(assignee, names[0])
	}
	values := url.Values{"assignee": {assignee}, "parents": {r.Form.Get("parents")}}
	return s.renderForm(w, r, s.taskFormPage(task.History{}, parents), values)
}

func (s *server) createTask(w http.ResponseWriter, r *http.Request) error {
	draft := task.Draft{
		Parents: wire.ConvertAll(splitList(r.PostForm.Get("parents")), task.ParseID),
		// A busy board soon forgets a receipt. The key prevents a second card for as long as the first is on the board.
		IdempotencyKey: submissionKey(r),
	}
	if err := readCardSettings(r.PostForm, &draft.Settings); err != nil {
		return s.rejectNewTask(w, r, err)
	}
	created, err := s.store.Tasks.Create(r.Context(), actorOf(r), draft)
	if err != nil {
		return s.rejectNewTask(w, r, err)
	}
	return s.redirect(w, r, "/", templates.Flash{Message: cardMessage("Created", created.Card), Card: created.ID})
}

// rejectNewTask shows the form for a new card again, with the reason why it was refused.
func (s *server) rejectNewTask(w http.ResponseWriter, r *http.Request, reason error) error {
	parents, err := s.store.Tasks.NewestUnfinished(r.Context(), maxSuggestedParents)
	if err != nil {
		return err
	}
	return s.renderFormError(w, r, s.taskFormPage(task.History{}, parents), reason)
}

func (s *server) editTaskPage(w http.ResponseWriter, r *http.Request) error {
	card, err := s.store.Tasks.Details(r.Context(), taskIDParam(r))
	if err != nil {
		return err
	}
	values := withFingerprints(formatCardSettings(card.Settings))
	values.Set(templates.PlanCursorField, r.Form.Get(templates.PlanCursorField))
	return s.renderForm(w, r, s.taskFormPage(card.History, nil), values)
}

func (s *server) editTask(w http.ResponseWriter, r *http.Request) error {
	before, err := s.store.Tasks.Details(r.Context(), taskIDParam(r))
	if err != nil {
		return err
	}
	page := s.taskFormPage(before.History, nil)

	edit := task.Edit(func(settings *task.Settings) error {
		values, err := mergeEditedFields(formatCardSettings(*settings), r.PostForm)
		if err != nil {
			return err
		}
		return readCardSettings(values, settings)
	})
	if isOn(r.PostForm.Get(templates.InPlanField)) {
		edit = task.IfProposed(edit)
	}
	card, err := s.store.Tasks.Apply(r.Context(), before.ID, actorOf(r), edit)
	if err != nil {
		return s.renderFormError(w, r, page, err)
	}
	return s.redirectWithFlash(w, r, templates.URLAfterEdit(before.History, r.PostForm), cardMessage("Saved", card))
}

// taskFormPage describes the page that edits a card, or that creates one if the card is zero.
func (s *server) taskFormPage(card task.History, suggestedParents []task.Ref) formPage {
	title := "Edit card"
	switch {
	case card.ID == "":
		title = "New card"
	case card.IsStep():
		title = "Edit the step " + card.Step
	}
	return formPage{
		title:   title,
		section: templates.BoardSection,
		form: func(form templates.Form) templ.Component {
			return templates.TaskForm(templates.TaskFormView{
				Form: form, Card: card, Policy: s.store.Policy(), SuggestedParents: suggestedParents,
			})
		},
	}
}

// readCardSettings parses every setting of the card form. A blank field unsets its setting.
func readCardSettings(form url.Values, into *task.Settings) error {
	for _, setting := range cardspec.Settings {
		value := form.Get(setting.Name)
		if setting.Control != cardspec.TextArea {
			value = strings.TrimSpace(value)
		}
		if value == "" {
			setting.Clear(into)
			continue
		}
		if err := setting.Parse(into, cardspec.Typed{Text: value, Field: setting.Name}); err != nil {
			return err
		}
	}
	return nil
}

// formatCardSettings fills in the card form.
func formatCardSettings(from task.Settings) url.Values {
	form := url.Values{}
	for _, setting := range cardspec.Settings {
		form.Set(setting.Name, setting.Format(from))
	}
	return form
}
