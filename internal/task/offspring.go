package task

import (
	"cmp"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// The bounds on cards that workers make, so that one prompt cannot fill the board.
const (
	maxMadeByRun   = 50
	maxGenerations = 5
)

// Origin says which card's worker has made a card. It is zero for a person's.
type Origin struct {
	CreatorCard ID
	Generation  int
}

// AuthorizeChild lets the run's worker make a card, and fills in what the draft takes from the worker's own.
func AuthorizeChild(d *Draft) Action {
	return func(c *Change) error {
		own, run := c.Task, c.Run
		allowed := c.Policy.Profiles[run.Profile].CanAssign
		if allowed == nil {
			allowed = []string{run.Profile}
		}
		d.Assignee = cmp.Or(strings.ToLower(strings.TrimSpace(d.Assignee)), run.Profile)
		switch {
		case len(allowed) == 0:
			return fault.New(fault.Forbidden, "the profile %s may make no cards: describe the work in your summary instead", run.Profile)
		case !slices.Contains(allowed, d.Assignee):
			return fault.New(fault.Forbidden, "the profile %s may not assign cards to %s: use %s", run.Profile, text.Quote(d.Assignee), text.Or(allowed))
		case run.CardsCreated >= maxMadeByRun:
			return fault.New(fault.Invalid, "this run has made %d cards, which is the limit: list what is left in your summary", maxMadeByRun)
		case own.Generation >= maxGenerations:
			return fault.New(fault.Invalid, "cards that workers make go %d generations deep, and this one is the last: do the work here, or block", maxGenerations)
		}
		run.CardsCreated++
		d.Origin, d.Tenant = Origin{CreatorCard: own.ID, Generation: own.Generation + 1}, own.Tenant
		if d.Assignee == run.Profile {
			d.Workspace = own.Workspace
		}
		return nil
	}
}

// checkParent refuses a parent that the draft's maker may not name.
func (d Draft) checkParent(parent Task) error {
	if d.CreatorCard != "" && parent.ID != d.CreatorCard && parent.CreatorCard != d.CreatorCard {
		return fault.New(fault.Forbidden, "%s cannot be a parent: a worker may name only its own card, %s, and those that it made", parent.ID, d.CreatorCard)
	}
	return nil
}
