package task

import "andon/internal/limit"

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
	return limit.OneOf("status", s, Statuses)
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
