// Package limit states how large each input may be, and refuses what is larger.
package limit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"andon/internal/fault"
	"andon/internal/text"
)

// Size is a limit in bytes.
type Size int

// The sizes of inputs.
const (
	Note       Size = 64 << 10  // a comment, summary, reason or metadata
	Body       Size = 256 << 10 // a card's body or an event's payload
	Request    Size = 8 << 20
	Attachment Size = 25 << 20
)

// The counts of inputs.
const (
	Line      = 500  // characters of a title, tenant or key
	Batch     = 1000 // parents of a card, events in an append, ids in an action
	Artifacts = 100  // files of one completion
	Nesting   = 64   // levels of JSON
	Page      = 500  // items in one page of a list
)

func (s Size) String() string {
	if s >= 1<<20 {
		return fmt.Sprintf("%d MiB", s>>20)
	}
	return fmt.Sprintf("%d KiB", s>>10)
}

// Check refuses a value that is larger than s or is not text.
func (s Size) Check(field, value string) error {
	if len(value) > int(s) {
		return s.Exceeded(field)
	}
	if !utf8.ValidString(value) {
		return fault.Field(field, "%s is not UTF-8 text", field)
	}
	return nil
}

// Exceeded is the refusal of a value that is larger than s.
func (s Size) Exceeded(field string) error {
	return &fault.Error{Code: fault.TooLarge, Field: field, Message: fmt.Sprintf("%s is larger than the limit of %s", field, s)}
}

// Require is Check for a value that may not be blank.
func (s Size) Require(field, value string) error {
	if strings.TrimSpace(value) == "" {
		return fault.Field(field, "%s must not be empty", field)
	}
	return s.Check(field, value)
}

// CheckLine refuses a value of more than [Line] characters.
func CheckLine(field, value string) error {
	if n := utf8.RuneCountInString(value); n > Line {
		return fault.Field(field, "%s has %d characters, and the limit is %d", field, n, Line)
	}
	return Note.Check(field, value)
}

// CheckBatch refuses a list of more than [Batch] items.
func CheckBatch(field string, n int) error {
	if n > Batch {
		return fault.Field(field, "%s has %d items, and the limit is %d", field, n, Batch)
	}
	return nil
}

var namePattern = regexp.MustCompile(`^[a-z0-9._-]+$`)

// Name returns the name of a profile, stream or subscription in lower case, or refuses it.
func Name(field, value string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(value))
	// Dots alone would not survive as a segment of a URL's path.
	if len(name) > 64 || !namePattern.MatchString(name) || strings.Trim(name, ".") == "" {
		return "", fault.Field(field, "%s %s is not a name: use 1 to 64 of a-z 0-9 . _ -", field, text.Quote(value))
	}
	return name, nil
}

// OneOf finds a value among the known words, whatever its letter case, or refuses it.
func OneOf[W ~string](field, value string, known []W) (W, error) {
	if word := W(strings.ToLower(strings.TrimSpace(value))); slices.Contains(known, word) {
		return word, nil
	}
	return "", fault.Field(field, "%s %s is not known: use %s", field, text.Quote(value), text.Or(known))
}

// CheckNesting refuses JSON that is nested deeper than [Nesting], without parsing it.
func CheckNesting(field string, json []byte) error {
	depth, quoted := 0, false
	for i := 0; i < len(json); i++ {
		switch c := json[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > Nesting {
				return fault.Field(field, "%s is nested deeper than the limit of %d levels", field, Nesting)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}
