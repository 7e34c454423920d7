package web

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/text"
	"andon/templates"
)

// formPage is a page that holds one form.
type formPage struct {
	title   string
	section templates.Section
	form    func(templates.Form) templ.Component
}

func (s *site) showForm(w http.ResponseWriter, r *http.Request, page formPage, values url.Values) error {
	return s.showInForm(w, r, http.StatusOK, page, page.form(templates.Form{Action: r.URL.Path, Values: values}))
}

// showInForm puts something where the page's form is.
func (s *site) showInForm(w http.ResponseWriter, r *http.Request, status int, page formPage, content templ.Component) error {
	if r.Method == http.MethodPost && fromHTMX(r) {
		w.Header().Set("HX-Retarget", "#form")
		w.Header().Set("HX-Reswap", "outerHTML")
		return render(w, r, status, content)
	}
	return s.show(w, r, status, func(f templates.Frame) templ.Component {
		return templates.FormPage(f, page.title, page.section, content)
	})
}

// refuseForm shows a form again, as it was typed, with the reason beside its field.
func (s *site) refuseForm(w http.ResponseWriter, r *http.Request, page formPage, err error) error {
	code := fault.CodeOf(err)
	if code == fault.Internal {
		return err
	}
	typed := templates.Form{Action: r.URL.Path, Values: r.PostForm, Problem: explain(err)}
	if field := fault.FieldOf(err); r.PostForm.Has(field) {
		typed.Field = field
		if rest, named := strings.CutPrefix(err.Error(), field+" "); named { // the label above it has the name
			typed.Problem = explain(errors.New(strings.Replace("this "+rest, `this "`, `"`, 1)))
		}
	}
	return s.showInForm(w, r, code.Status(), page, page.form(typed))
}

// forEditing notes in a form what it showed, for [withEdits].
func forEditing(form url.Values) url.Values {
	shown := url.Values{}
	for field := range form {
		shown.Set(field, fingerprint(form.Get(field)))
	}
	form.Set("shown", shown.Encode())
	return form
}

// withEdits lays over the present settings only the fields that the person has changed,
// so that saving undoes nothing that someone else did while the form was open.
func withEdits(present, typed url.Values) url.Values {
	shown, _ := url.ParseQuery(typed.Get("shown"))
	for field := range present {
		if value := typed.Get(field); fingerprint(value) != shown.Get(field) {
			present.Set(field, value)
		}
	}
	return present
}

func fingerprint(value string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text.LF(value))))
}

// readField parses one field. A blank one gives the zero value.
func readField[T any](form url.Values, field string, into *T, parse func(field, value string) (T, error)) error {
	return readFieldOr(form, field, into, *new(T), parse)
}

func readFieldOr[T any](form url.Values, field string, into *T, blank T, parse func(field, value string) (T, error)) (err error) {
	*into = blank
	if value := strings.TrimSpace(form.Get(field)); value != "" {
		*into, err = parse(field, value)
	}
	return err
}

// listIn reads words that have commas or spaces between them.
func listIn(value string) []string {
	return strings.Fields(strings.ReplaceAll(value, ",", " "))
}

// including adds the chosen value to a select's choices, so that the form does not drop one which config.yaml lacks.
func including(choices []string, chosen string) []string {
	if chosen == "" || slices.Contains(choices, chosen) {
		return choices
	}
	return append(choices, chosen)
}
