package task

import (
	"fmt"

	"andon/internal/fault"
)

// Version identifies one period that a card has spent in one status. It is opaque to users.
type Version string

// StatusVersion changes whenever the card moves to another status.
func (t Task) StatusVersion() Version {
	return Version(fmt.Sprint(t.Status, "-", t.Since.UnixMilli()))
}

// IfVersion refuses an action if the card has moved since the caller saw this version of it, so that
// the answer to one question cannot release the card from the next. An empty version matches any.
func IfVersion(seen Version, action Action) Action {
	return func(c *Change) error {
		if seen != "" && seen != c.Task.StatusVersion() {
			return fault.New(fault.Conflict, "nothing was done to %s, as it has moved since you saw it: it is %s now",
				c.Task.ID, c.Task.Status.Phrase())
		}
		return action(c)
	}
}
