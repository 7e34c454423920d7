package web

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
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

// renderForm shows the page with its form filled in with values.
func (s *server) renderForm(w http.ResponseWriter, r *http.Request, page formPage, values url.Values) error {
	form := templates.Form{Action: r.URL.Path, Values: values}
	return s.renderFormPage(w, r, http.StatusOK, page, page.form(form))
}

// renderFormError shows a rejected form again as it was submitted, with the error beside the field that caused it.
func (s *server) renderFormError(w http.ResponseWriter, r *http.Request, page formPage, err error) error {
	code := fault.CodeOf(err)
	if code == fault.Internal {
		return err
	}
	form := templates.Form{Action: r.URL.Path, Values: r.PostForm, Problem: errorMessage(err)}
	if field := fault.FieldOf(err); r.PostForm.Has(field) {
		form.ProblemField = field
		form.Problem = fieldErrorMessage(field, err)
	}
	return s.renderFormPage(w, r, code.HTTPStatus(), page, page.form(form))
}

// fieldErrorMessage drops the field's name from the start of an error, because the field's label already shows it.
// So `title must not be empty` becomes `This must not be empty.`, and `priority "x" is not…` becomes `"x" is not…`.
func fieldErrorMessage(field string, err error) string {
	message, startsWithField := strings.CutPrefix(err.Error(), field+" ")
	if !startsWithField {
		return errorMessage(err)
	}
	if !strings.HasPrefix(message, `"`) {
		message = "this " + message
	}
	return errorMessage(errors.New(message))
}

// renderFormPage shows the page with content in the place of its form.
// If htmx submitted the form, only that content is sent.
func (s *server) renderFormPage(
	w http.ResponseWriter, r *http.Request, status int, page formPage, content templ.Component,
) error {
	if r.Method == http.MethodPost && isHTMX(r) {
		w.Header().Set("HX-Retarget", "#form")
		w.Header().Set("HX-Reswap", "outerHTML")
		return render(w, r, status, content)
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, status, templates.FormPage(frame, page.title, page.section, content))
}

// fingerprintsField is the hidden field in which an edit form keeps a hash of each value that it first showed.
const fingerprintsField = "shown"

// withFingerprints adds that hidden field to an edit form's values, for [mergeEditedFields] to read.
func withFingerprints(values url.Values) url.Values {
	fingerprints := url.Values{}
	for field := range values {
		fingerprints.Set(field, fingerprint(values.Get(field)))
	}
	values.Set(fingerprintsField, fingerprints.Encode())
	return values
}

// mergeEditedFields copies onto the current values only the submitted fields that the user has changed.
// Saving a form therefore does not undo what someone else changed while it was open.
//
// It returns an error if both have changed the same field. The submitted form then takes the other person's value
// for the one that it showed, so that saving it again, after reading the error, replaces that value.
func mergeEditedFields(current, submitted url.Values) (url.Values, error) {
	// A field whose fingerprint is missing or unreadable counts as changed, and only by this user.
	shown, _ := url.ParseQuery(submitted.Get(fingerprintsField))
	for _, field := range slices.Sorted(maps.Keys(current)) {
		mine, theirs := fingerprint(submitted.Get(field)), fingerprint(current.Get(field))
		switch {
		case mine == shown.Get(field) || mine == theirs:
		case theirs == shown.Get(field) || !shown.Has(field):
			current.Set(field, submitted.Get(field))
		default:
			setShown(submitted, field, current.Get(field))
			return nil, editConflict(field, current.Get(field))
		}
	}
	return current, nil
}

// setShown records in a form that it has shown this value, and reports whether it had shown another.
func setShown(form url.Values, field, value string) (changed bool) {
	shown, _ := url.ParseQuery(form.Get(fingerprintsField))
	changed = shown.Has(field) && shown.Get(field) != fingerprint(value)
	shown.Set(field, fingerprint(value))
	form.Set(fingerprintsField, shown.Encode())
	return changed
}

// maxConflictValue is how many characters of someone else's value an edit conflict shows.
const maxConflictValue = 300

func editConflict(field, theirValue string) error {
	change := "cleared"
	if theirValue != "" {
		change = "changed to " + text.QuoteTitle(theirValue, maxConflictValue)
	}
	message := field + " was " + change + " while you were editing, so nothing was saved. Save again to replace that"
	return &fault.Error{Code: fault.Conflict, Field: field, Message: message}
}

// fingerprint hashes a field's value. It ignores the style of line endings, because browsers change them.
func fingerprint(value string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text.NormalizeNewlines(value))))
}
