package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/text"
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
	return s.showForm(w, r, s.taskForm(r), forEditing(writeSettings(card.Settings)))
}

func (s *site) editTask(w http.ResponseWriter, r *http.Request) error {
	edit := task.Edit(func(settings *task.Settings) error {
		return readSettings(withEdits(writeSettings(*settings), r.PostForm), settings)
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
		profiles := including(policy.ProfileNames(), form.Values.Get("assignee"))
		return templates.TaskForm(templates.TaskFormView{Form: form, ID: taskID(r), Profiles: profiles, Limit: policy.FailureLimit})
	}
	return page
}

func readSettings(form url.Values, s *task.Settings) error {
	s.Title, s.Body, s.Assignee, s.Tenant = form.Get("title"), form.Get("body"), form.Get("assignee"), form.Get("tenant")
	s.Branch, s.AtMostOnce = strings.TrimSpace(form.Get("branch_name")), form.Get("at_most_once") != ""
	return cmp.Or(
		readField(form, "scheduled_at", &s.ScheduledAt, func(field, value string) (time.Time, error) { return input.Time(field, value, time.Local) }),
		readField(form, "priority", &s.Priority, wholeNumber),
		readField(form, "max_retries", &s.MaxRetries, func(field, value string) (int, error) {
			n, err := wholeNumber[int](field, value)
			return n, cmp.Or(err, task.CheckLimit(field, n))
		}),
		readField(form, "max_runtime", &s.MaxRuntime, input.Duration),
		readField(form, "workspace", &s.Workspace, func(_, value string) (task.Workspace, error) {
			return task.ParseWorkspace(value, "")
		}),
	)
}

func writeSettings(s task.Settings) url.Values {
	form := url.Values{
		"title": {s.Title}, "body": {s.Body}, "assignee": {s.Assignee}, "tenant": {s.Tenant},
		"priority": {strconv.Itoa(s.Priority)}, "workspace": {s.Workspace.String()}, "max_retries": {""}, "max_runtime": {""},
		"scheduled_at": {""}, "at_most_once": {""}, "branch_name": {s.Branch},
	}
	if !s.ScheduledAt.IsZero() {
		form.Set("scheduled_at", s.ScheduledAt.Format("2006-01-02 15:04:05Z07:00"))
	}
	if s.AtMostOnce {
		form.Set("at_most_once", "on")
	}
	if s.MaxRetries > 0 {
		form.Set("max_retries", strconv.Itoa(s.MaxRetries))
	}
	if s.MaxRuntime > 0 {
		form.Set("max_runtime", text.ExactDuration(s.MaxRuntime))
	}
	return form
}
