package task

import "andon/internal/limit"

// Status is a card's stage of progress. The board has a column for each status.
type Status string

// The statuses of a card. A queued card is ready if all of its parents have finished, and otherwise it is todo.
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

// Statuses lists every status, in the order of the board's columns.
var Statuses = []Status{Triage, Todo, Ready, Running, Blocked, Review, Done, Archived}

// ParseStatus parses a status, ignoring letter case.
func ParseStatus(s string) (Status, error) {
	return limit.OneOf("status", s, Statuses)
}

// Queued reports whether a card with this status is waiting to run.
func (s Status) Queued() bool {
	return s == Todo || s == Ready
}

// NeedsPerson reports whether a card stays in this status until a person acts.
func (s Status) NeedsPerson() bool {
	return s == Blocked || s == Triage || s == Review
}

// closed reports whether no more work is expected on a card with this status.
func (s Status) closed() bool {
	return s == Done || s == Archived
}

// Phrase returns the status in a form that can follow "the card is", such as "blocked" or "in review".
func (s Status) Phrase() string {
	if s == Triage || s == Review || s == Todo {
		return "in " + string(s)
	}
	return string(s)
}
