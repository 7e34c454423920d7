package task

import (
	"fmt"
	"slices"

	"andon/internal/fault"
)

// VerbTo returns the verb that takes a card from its status towards another, or "" if none does.
// Todo and ready are one place, as only the card's parents decide between them.
func (s Status) VerbTo(target Status) Verb {
	verbs := map[Status][]Verb{Blocked: {VerbBlock}, Done: {VerbComplete}, Archived: {VerbArchive}}[target]
	if target.Queued() {
		verbs = []Verb{VerbUnblock, VerbPromote, VerbRequestChanges, VerbReclaim, VerbReopen}
	}
	if i := slices.IndexFunc(verbs, s.Allows); i >= 0 {
		return verbs[i]
	}
	return ""
}

// StatusVersion names the card's time in its present status, and changes whenever the card moves.
func (t Task) StatusVersion() string {
	return fmt.Sprint(t.Status, "-", t.Since.UnixMilli())
}

// IfVersion refuses an action if the card has moved since a person saw it:
// an answer to one question must not release the card from the next.
func IfVersion(stay string, action Action) Action {
	return func(c *Change) error {
		if stay != "" && stay != c.Task.StatusVersion() {
			return fault.New(fault.Conflict, "%s has moved since", c.Task.ID)
		}
		return action(c)
	}
}
