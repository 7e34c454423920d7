package task

import (
	"andon/internal/fault"
	"andon/internal/input"
)

// Version tells one state of a card from another. It grows whenever the card moves, is edited, gains or loses
// a parent, or gets a person's comment. What a worker reports while it runs does not change it.
type Version int64

// AnyVersion stands for a version that the caller did not give. No card has it.
const AnyVersion Version = 0

// ParseVersion parses the version that a caller saw. It refuses an empty one,
// so that a script whose variable is not set cannot lose its guard without noticing.
func ParseVersion(field, s string) (Version, error) {
	n, err := input.WholeNumber[int64](field, s)
	if err != nil {
		return 0, err
	}
	if n < 1 {
		return 0, fault.Field(field, "%s must be at least 1, as a card's version is", field)
	}
	return Version(n), nil
}

// IsOutdated reports whether a card has changed since it had this version.
func (v Version) IsOutdated(t Task) bool {
	return v != AnyVersion && v != t.Version
}

// IfVersion refuses an action if the card has changed since the caller saw this version of it, so that
// the answer to one question cannot release the card from the next.
func IfVersion(seen Version, action Action) Action {
	return func(c *Change) error {
		if seen.IsOutdated(c.Task) {
			return fault.New(fault.Conflict,
				"nothing was done to %s, as it has changed since you saw it: it is %s, at version %d",
				c.Task.ID, c.Task.Phrase(), c.Task.Version)
		}
		return action(c)
	}
}

// AmongOthers is for a card that is selected with others, whose turns may change it before its own comes. Such a change
// is no news to the caller, and may have taken the card to target already. before is the card before any turn.
func AmongOthers(before Task, seen Version, target Status, action func(seen Version) Action) Action {
	return func(c *Change) error {
		isAtTarget := func(t Task) bool { return t.Status == target || (t.Status.Queued() && target.Queued()) }
		switch {
		case seen.IsOutdated(before):
			return action(seen)(c)
		case isAtTarget(c.Task) && !isAtTarget(before):
			return nil
		default:
			return action(c.Task.Version)(c)
		}
	}
}

// advanceVersion gives the card a new version. It counts once for each change, however often it is called.
func (c *Change) advanceVersion() {
	if !c.advanced {
		c.Task.Version++
		c.advanced = true
	}
}
