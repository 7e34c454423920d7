package templates

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"
)

// Form holds the values of a form, and the error if the server rejected them.
type Form struct {
	Action       string
	Values       url.Values
	ProblemField string // ProblemField names the field that Problem is about, or is empty for the whole form.
	Problem      string
}

// problemOf returns the error message of a field, or that of the whole form if field is empty.
func (f Form) problemOf(field string) string {
	if f.ProblemField == field {
		return f.Problem
	}
	return ""
}

// inputAttrs returns the attributes that tie an input to its label and to its help text or error.
func (f Form) inputAttrs(name string) templ.Attributes {
	attrs := templ.Attributes{"id": "field-" + name, "name": name, "aria-describedby": "help-" + name}
	if f.problemOf(name) != "" {
		attrs["aria-invalid"] = "true"
		attrs["autofocus"] = true
	}
	return attrs
}

// EnsureOption adds the selected value to the options of a <select> if it is missing from them.
// The form would otherwise silently drop a value such as a profile that is no longer in config.yaml.
func EnsureOption(options []string, selected string) []string {
	if selected == "" || slices.Contains(options, selected) {
		return options
	}
	return append(options, selected)
}

// nameHelp explains the field in which something new is named.
const nameHelp = "Letters from a to z, digits, dots, dashes and underscores."
