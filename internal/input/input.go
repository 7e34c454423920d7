// Package input parses the values that users type into a form, a flag or config.yaml.
// Each function takes the name of the field, and its error names that field and says what to type instead.
package input

import (
	"strconv"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// WholeNumber parses a decimal integer.
func WholeNumber[N ~int | ~int64](field, s string) (N, error) {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0, fault.Field(field, "%s %s is not a whole number", field, text.Quote(s))
	}
	return N(n), nil
}

// Bool parses the ways in which YAML, flags and checkboxes spell true and false.
func Bool(field, s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "t", "1", "yes", "on":
		return true, nil
	case "false", "f", "0", "no", "off":
		return false, nil
	default:
		return false, fault.Field(field, "%s must be true or false, not %s", field, text.Quote(s))
	}
}
