package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/templates"
)

func (s *site) newTaskPage(w http.ResponseWriter, r *http.Request) error {
	policy := s.store.Policy()
	assignee := policy.DefaultAssignee
	if names := policy.ProfileNames(); len(names) == 1 {
		assignee = cmp.Or(assignee, names[0])
	}
	return s.showTaskForm(w, r, url.Values{"assignee": {assignee}})
}

func (s *site) createTask(w http.ResponseWriter, r *http.Request) error {
	var draft task.Draft
	for id := range strings.FieldsSeq(strings.ReplaceAll(r.PostForm.Get("parents"), ",", " ")) {
		draft.Parents = append(draft.Parents, task.ParseID(id))
	}
	if err := readSettings(r.PostForm, &draft.Settings); err != nil {
		return s.refuseTaskForm(w, r, err)
	}
	created, err := s.store.Tasks.Create(r.Context(), actorOf(r), draft)
	if err != nil {
		return s.refuseTaskForm(w, r, err)
	}
	return s.goTo(w, r, "/", didTo("Created", created.Card))
}

func (s *site) editTaskPage(w http.ResponseWriter, r *http.Request) error {
	card, err := s.store.Tasks.Get(r.Context(), taskID(r))
	if err != nil {
		return err
	}
	form, shown := writeSettings(card.Settings), url.Values{}
	for field := range form {
		shown.Set(field, fingerprint(form.Get(field)))
	}
	form.Set("shown", shown.Encode())
	return s.showTaskForm(w, r, form)
}

func fingerprint(value string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text.LF(value))))
}

// withEdits lays over a card's present settings only the fields that the person has changed,
// so that saving undoes nothing that someone else did while the form was open.
func withEdits(present task.Settings, typed url.Values) url.Values {
	form := writeSettings(present)
	shown, _ := url.ParseQuery(typed.Get("shown"))
	for field := range form {
		if value := typed.Get(field); fingerprint(value) != shown.Get(field) {
			form.Set(field, value)
		}
	}
	return form
}

func (s *site) editTask(w http.ResponseWriter, r *http.Request) error {
	edit := task.Edit(func(settings *task.Settings) error { return readSettings(withEdits(*settings, r.PostForm), settings) })
	card, err := s.store.Tasks.Apply(r.Context(), taskID(r), actorOf(r), edit)
	if err != nil {
		return s.refuseTaskForm(w, r, err)
	}
	return s.goTo(w, r, templates.TaskURL(card.ID), didTo("Saved", card))
}

func (s *site) taskFormView(r *http.Request, form templates.Form) templates.TaskFormView {
	policy := s.store.Policy()
	profiles := policy.ProfileNames()
	if assignee := form.Values.Get("assignee"); assignee != "" && !slices.Contains(profiles, assignee) {
		profiles = append(profiles, assignee) // saving must not drop a name that has no profile yet
	}
	return templates.TaskFormView{Form: form, ID: taskID(r), Profiles: profiles, Limit: policy.FailureLimit}
}

func (s *site) showTaskForm(w http.ResponseWriter, r *http.Request, values url.Values) error {
	view := s.taskFormView(r, templates.Form{Action: r.URL.Path, Values: values})
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.TaskFormPage(f, view) })
}

func (s *site) refuseTaskForm(w http.ResponseWriter, r *http.Request, err error) error {
	return s.refuseForm(w, r, err,
		func(form templates.Form) templ.Component { return templates.TaskForm(s.taskFormView(r, form)) },
		func(f templates.Frame, form templates.Form) templ.Component {
			return templates.TaskFormPage(f, s.taskFormView(r, form))
		})
}

func readSettings(form url.Values, s *task.Settings) error {
	s.Title, s.Body, s.Assignee, s.Tenant = form.Get("title"), form.Get("body"), form.Get("assignee"), form.Get("tenant")
	return cmp.Or(
		readField(form, "priority", &s.Priority, wholeNumber),
		readField(form, "max_retries", &s.MaxRetries, func(field, value string) (int, error) {
			n, err := wholeNumber(field, value)
			return n, cmp.Or(err, task.CheckLimit(field, n))
		}),
		readField(form, "max_runtime", &s.MaxRuntime, task.ParseDuration),
		readField(form, "workspace", &s.Workspace, func(_, value string) (task.Workspace, error) {
			return task.ParseWorkspace(value, "")
		}),
	)
}

func writeSettings(s task.Settings) url.Values {
	form := url.Values{
		"title": {s.Title}, "body": {s.Body}, "assignee": {s.Assignee}, "tenant": {s.Tenant},
		"priority": {strconv.Itoa(s.Priority)}, "workspace": {s.Workspace.String()}, "max_retries": {""}, "max_runtime": {""},
	}
	if s.MaxRetries > 0 {
		form.Set("max_retries", strconv.Itoa(s.MaxRetries))
	}
	if s.MaxRuntime > 0 {
		form.Set("max_runtime", text.Exact(s.MaxRuntime))
	}
	return form
}

// readField parses one field. A blank one gives the zero value.
func readField[T any](form url.Values, field string, into *T, parse func(field, value string) (T, error)) (err error) {
	*into = *new(T)
	if value := strings.TrimSpace(form.Get(field)); value != "" {
		*into, err = parse(field, value)
	}
	return err
}

func wholeNumber(field, value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil {
		return 0, fault.Field(field, "%s is not a whole number", text.Quote(value))
	}
	return n, nil
}
