package task

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/text"
)

// These limits on the cards that workers create keep one prompt from filling the board.
const (
	maxCardsPerRun = 50
	maxGenerations = 5
	// maxCardsPerRoot limits the cards and steps that workers make below one card of a person's.
	maxCardsPerRoot = 2000
)

// RootID returns the [Origin.Root] of the cards that this card's worker makes.
func (t Task) RootID() ID {
	return cmp.Or(t.Root, t.WholeID())
}

// AuthorizeChild checks that the open run's worker may create the card in the draft, and counts it.
// It also fills in what the draft inherits from the worker's own card. made is as for [ReportPlan].
func AuthorizeChild(d *Draft, made int) Action {
	return func(c *Change) error {
		creator := c.Task
		run := c.Run
		d.Assignee = cmp.Or(strings.ToLower(strings.TrimSpace(d.Assignee)), run.Profile)
		switch {
		case run.Stage == StageReview:
			return errReviewerOnly
		case run.Purpose == ToPlan:
			return errPlanOnly
		}
		if err := c.checkCanAssign(d.Assignee); err != nil {
			return err
		}
		switch {
		case run.CardsCreated >= maxCardsPerRun:
			return fault.New(fault.Invalid,
				"this run has created %d cards, which is the limit: list what is left in your summary", maxCardsPerRun)
		case creator.Generation >= maxGenerations:
			return fault.New(fault.Invalid,
				"cards that workers create go %d generations deep, and this one is the last: "+
					"do the work here, or block", maxGenerations)
		}
		if err := checkRoomFor(1, made); err != nil {
			return err
		}

		run.CardsCreated++
		d.Origin = creator.Origin
		d.CreatorCard, d.Generation, d.Root = creator.ID, creator.Generation+1, creator.RootID()
		d.Schedule, d.ScheduledFor = "", time.Time{} // The card is no part of the schedule's history.
		d.Tenant = creator.Tenant
		c.passOnLimitAndPlace(d)
		return nil
	}
}

// passOnLimitAndPlace gives a worker's new card the settings that belong to the whole of the worker's own.
func (c *Change) passOnLimitAndPlace(d *Draft) {
	whole := *cmp.Or(c.Whole, &c.Task)
	// Handing work to a new card must not get round the limit of this card, or that of the new one's profile.
	if usual := c.Policy.Profiles[d.Assignee].MaxCost; usual == 0 || whole.MaxCost < usual {
		d.MaxCost = whole.MaxCost
	}
	if d.Assignee == c.Run.Profile {
		d.Workspace = cmp.Or(c.Task.Workspace, whole.Workspace)
		d.Base = whole.Base
	}
}

// AssignableBy lists the profiles that a profile's workers may give cards and steps to.
func (p *Policy) AssignableBy(profile string) []string {
	if allowed := p.Profiles[profile].CanAssign; allowed != nil {
		return allowed
	}
	return []string{profile}
}

// checkCanAssign refuses an assignee that the profile of the card's run may not give work to.
func (c *Change) checkCanAssign(assignee string) error {
	profile := c.Run.Profile
	switch allowed := c.Policy.AssignableBy(profile); {
	case len(allowed) == 0:
		return fault.New(fault.Forbidden,
			"the profile %s may make no cards: describe the work in your summary instead", profile)
	case !slices.Contains(allowed, assignee):
		return fault.New(fault.Forbidden, "the profile %s may not assign cards to %s: use %s",
			profile, text.Quote(assignee), text.JoinOr(allowed))
	default:
		return nil
	}
}

func checkRoomFor(n, made int) error {
	if made+n > maxCardsPerRoot {
		return fault.New(fault.Invalid,
			"workers may make %s cards and steps below one person's card, and have made %s, "+
				"so there is no room for %s more: do the work here, or block",
			text.Number(maxCardsPerRoot), text.Number(made), text.Number(n))
	}
	return nil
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
