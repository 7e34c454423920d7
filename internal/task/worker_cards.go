package task

import (
	"cmp"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// These limits on the cards that workers create keep one prompt from filling the board.
const (
	maxCardsPerRun = 50
	maxGenerations = 5
)

// Origin records which worker created a card. It is zero unless a worker did.
type Origin struct {
	// CreatorCard is the card whose worker created this one.
	CreatorCard ID
	// Generation is one more than the generation of CreatorCard.
	Generation int
}

// AuthorizeChild checks that the open run's worker may create the card in the draft, and counts it.
// It also fills in what the draft inherits from the worker's own card.
func AuthorizeChild(d *Draft) Action {
	return func(c *Change) error {
		creator := c.Task
		run := c.Run
		allowed := c.runProfile().CanAssign
		if allowed == nil {
			allowed = []string{run.Profile}
		}
		d.Assignee = cmp.Or(strings.ToLower(strings.TrimSpace(d.Assignee)), run.Profile)

		switch {
		case run.Stage == StageReview:
			return errReviewerOnly
		case len(allowed) == 0:
			return fault.New(fault.Forbidden,
				"the profile %s may make no cards: describe the work in your summary instead", run.Profile)
		case !slices.Contains(allowed, d.Assignee):
			return fault.New(fault.Forbidden, "the profile %s may not assign cards to %s: use %s",
				run.Profile, text.Quote(d.Assignee), text.JoinOr(allowed))
		case run.CardsCreated >= maxCardsPerRun:
			return fault.New(fault.Invalid,
				"this run has created %d cards, which is the limit: list what is left in your summary", maxCardsPerRun)
		case creator.Generation >= maxGenerations:
			return fault.New(fault.Invalid,
				"cards that workers create go %d generations deep, and this one is the last: "+
					"do the work here, or block", maxGenerations)
		}

		run.CardsCreated++
		d.Origin = Origin{CreatorCard: creator.ID, Generation: creator.Generation + 1}
		d.Tenant = creator.Tenant
		// Handing work to a new card must not get round the limit of this card, or that of the new one's profile.
		if usual := c.Policy.Profiles[d.Assignee].MaxCost; usual == 0 || creator.MaxCost < usual {
			d.MaxCost = creator.MaxCost
		}
		if d.Assignee == run.Profile {
			d.Workspace = creator.Workspace
			d.Base = creator.Base
		}
		return nil
	}
}

// checkParent returns an error if a worker has named a parent other than its own card or a card that it created.
func (d Draft) checkParent(parent Task) error {
	if d.CreatorCard != "" && parent.ID != d.CreatorCard && parent.CreatorCard != d.CreatorCard {
		return fault.New(fault.Forbidden,
			"%s cannot be a parent: a worker may name only its own card, %s, and those that it created",
			parent.ID, d.CreatorCard)
	}
	return nil
}
