package limit

import (
	"regexp"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

const maxNameLength = 64

var namePattern = regexp.MustCompile(`^[a-z0-9._-]+$`)

// CleanName validates a name, such as that of a profile or a stream, and returns it in lower case.
func CleanName(field, value string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(value))
	// A name such as ".." could not be used as a segment of a URL's path.
	onlyDots := strings.Trim(name, ".") == ""
	if len(name) > maxNameLength || !namePattern.MatchString(name) || onlyDots {
		return "", fault.Field(field, "%s %s is not a name: use 1 to %d of a-z 0-9 . _ -",
			field, text.Quote(value), maxNameLength)
	}
	return name, nil
}

// OneOf returns the choice that matches the value, ignoring letter case. Its error lists the choices.
func OneOf[S ~string](field, value string, choices []S) (S, error) {
	choice := S(strings.ToLower(strings.TrimSpace(value)))
	if !slices.Contains(choices, choice) {
		return "", fault.Field(field, "%s %s is not known: use %s", field, text.Quote(value), text.JoinOr(choices))
	}
	return choice, nil
}
