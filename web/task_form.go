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

func (s *site) newTaskPage(w http.ResponseWriter, r *http.Request) error {
	policy := s.store.Policy()
	assignee := policy.DefaultAssignee
	if names := policy.ProfileNames(); len(names) == 1 {
		assignee = cmp.Or(assignee, names[0])
	}
	return s.showForm(w, r, s.taskForm(r), url.Values{"assignee": {assignee}})
}

func (s *site) createTask(w http.ResponseWriter, r *http.Request) error {
	draft := task.Draft{Parents: wire.List(listIn(r.PostForm.Get("parents")), task.ParseID)}
	if err := readSettings(r.PostForm, &draft.Settings); err != nil {
		return s.refuseForm(w, r, s.taskForm(r), err)
	}
	created, err := s.store.Tasks.Create(r.Context(), actorOf(r), draft)
	if err != nil {
		return s.refuseForm(w, r, s.taskForm(r), err)
	}
	return s.goTo(w, r, "/", didTo("Created", created.Card))
}

func (s *site) editTaskPage(w http.ResponseWriter, r *http.Request) error {
	card, err := s.store.Tasks.Get(r.Context(), taskID(r))
	if err != nil {
		return err
	}
	return s.showForm(w, r, s.taskForm(r), forEditing(formatSettings(card.Settings)))
}

func (s *site) editTask(w http.ResponseWriter, r *http.Request) error {
	edit := task.Edit(func(settings *task.Settings) error {
		return readSettings(withEdits(formatSettings(*settings), r.PostForm), settings)
	})
	card, err := s.store.Tasks.Apply(r.Context(), taskID(r), actorOf(r), edit)
	if err != nil {
		return s.refuseForm(w, r, s.taskForm(r), err)
	}
	return s.goTo(w, r, templates.TaskURL(card.ID), didTo("Saved", card))
}

func (s *site) taskForm(r *http.Request) formPage {
	policy, page := s.store.Policy(), formPage{title: "Edit card", section: templates.BoardSection}
	if taskID(r) == "" {
		page.title = "New card"
	}
	page.form = func(form templates.Form) templ.Component {
		return templates.TaskForm(templates.TaskFormView{Form: form, ID: taskID(r), Policy: policy})
	}
	return page
}

// readSettings parses every setting of the card form. A blank field unsets its setting.
func readSettings(form url.Values, into *task.Settings) error {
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

// formatSettings fills in the card form.
func formatSettings(from task.Settings) url.Values {
	form := url.Values{}
	for _, setting := range cardspec.Settings {
		form.Set(setting.Name, setting.Format(from))
	}
	return form
}
