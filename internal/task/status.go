package task

import (
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// Status is the column that a card stands in.
type Status string

// The statuses. A queued card is ready when every parent has finished, and otherwise todo.
const (
	Triage   Status = "triage"
	Todo     Status = "todo"
	Ready    Status = "ready"
	Running  Status = "running"
	Blocked  Status = "blocked"
	Review   Status = "review"
	Done     Status = "done"
	Archived Status = "archived"
)

// Statuses lists them all, in the order of the board.
var Statuses = []Status{Triage, Todo, Ready, Running, Blocked, Review, Done, Archived}

// ParseStatus reads a status in any letter case.
func ParseStatus(s string) (Status, error) {
	return parseWord("status", s, Statuses)
}

// Queued reports whether the card waits for its turn.
func (s Status) Queued() bool {
	return s == Todo || s == Ready
}

// NeedsPerson reports whether only a person's action moves the card on.
func (s Status) NeedsPerson() bool {
	return s == Blocked || s == Triage || s == Review
}

// Phrase finishes the words "the card is".
func (s Status) Phrase() string {
	if s == Triage || s == Review || s == Todo {
		return "in " + string(s)
	}
	return string(s)
}

// parseWord finds s among the known words, whatever its letter case.
func parseWord[W ~string](field, s string, known []W) (W, error) {
	if word := W(strings.ToLower(strings.TrimSpace(s))); slices.Contains(known, word) {
		return word, nil
	}
	return "", fault.Field(field, "%s %s is not known: use %s", field, text.Quote(s), oneOf(known))
}

func oneOf[W ~string](words []W) string {
	list := string(words[0])
	for i, word := range words[1:] {
		list += text.Agree(len(words)-1-i, " or ", ", ") + string(word)
	}
	return list
}
