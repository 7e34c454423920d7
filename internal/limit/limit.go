// Package limit defines how large each input may be, and validates sizes, names and choices.
// Each check takes the name of the input's field, and its error names that field.
package limit

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"andon/internal/fault"
)

// Size is a limit in bytes.
type Size int

// The limits on the sizes of inputs.
const (
	// Note limits a comment, a summary, a reason or metadata.
	Note Size = 64 << 10
	// Body limits a card's body or an event's payload.
	Body Size = 256 << 10
	// Request limits the body of an HTTP request.
	Request Size = 8 << 20
	// Attachment limits one attached file.
	Attachment Size = 25 << 20
)

// The limits on counts.
const (
	// MaxLineChars limits the characters in a title, a tenant or a key.
	MaxLineChars = 500
	// MaxBatch limits the items in a list, such as a card's parents, the events in an append or the ids in an action.
	MaxBatch = 1000
	// MaxArtifacts limits the files that a worker attaches with its verdict.
	MaxArtifacts = 100
	// MaxNesting limits the depth of JSON.
	MaxNesting = 64
	// MaxPageSize limits the items in one page of a list.
	MaxPageSize = 500
)

func (s Size) String() string {
	if s >= 1<<20 {
		return fmt.Sprintf("%d MiB", s>>20)
	}
	return fmt.Sprintf("%d KiB", s>>10)
}

// Check returns an error if the value is larger than s, or is not valid UTF-8.
func (s Size) Check(field, value string) error {
	if len(value) > int(s) {
		return s.ExceededError(field)
	}
	if !utf8.ValidString(value) {
		return fault.Field(field, "%s is not UTF-8 text", field)
	}
	return nil
}

// ExceededError returns the error for a value that is larger than s.
func (s Size) ExceededError(field string) error {
	return &fault.Error{
		Code:    fault.TooLarge,
		Field:   field,
		Message: fmt.Sprintf("%s is larger than the limit of %s", field, s),
	}
}

// Require is like [Size.Check], but also returns an error if the value is blank.
func (s Size) Require(field, value string) error {
	if strings.TrimSpace(value) == "" {
		return fault.Field(field, "%s must not be empty", field)
	}
	return s.Check(field, value)
}

// CheckLine returns an error if the value has more than [MaxLineChars] characters, or is not valid UTF-8.
func CheckLine(field, value string) error {
	if n := utf8.RuneCountInString(value); n > MaxLineChars {
		return fault.Field(field, "%s has %d characters, and the limit is %d", field, n, MaxLineChars)
	}
	return Note.Check(field, value)
}

// CheckBatch returns an error if a list has more than [MaxBatch] items.
func CheckBatch(field string, n int) error {
	return CheckCount(field, n, MaxBatch)
}

// CheckCount returns an error if a list has more than maxItems items.
func CheckCount(field string, n, maxItems int) error {
	if n > maxItems {
		return fault.Field(field, "%s has %d items, and the limit is %d", field, n, maxItems)
	}
	return nil
}

// CheckNesting returns an error if JSON is nested deeper than [MaxNesting].
// It only counts brackets, so it can run before a parser sees the input.
func CheckNesting(field string, json []byte) error {
	depth := 0
	inString := false
	for i := 0; i < len(json); i++ {
		c := json[i]
		switch {
		case inString && c == '\\':
			i++ // Skip the escaped character, which may be a quote.
		case c == '"':
			inString = !inString
		case inString:
			// Brackets inside a string do not count.
		case c == '[' || c == '{':
			depth++
			if depth > MaxNesting {
				return fault.Field(field, "%s is nested deeper than the limit of %d levels", field, MaxNesting)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}
