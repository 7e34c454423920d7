package task

import (
	"fmt"
	"slices"

	"andon/internal/text"
)

// This file says what follows when config.yaml or a card's settings change while the card's work is on its way.

// Requeue moves a queued card to where its settings now say. It does nothing unless they have changed.
func Requeue(c *Change) error {
	if !c.Task.Status.Queued() {
		return nil
	}
	c.queue()
	if c.Task.Status == Review {
		c.record(EventKind(ReviewRequested), Detail{Reason: c.Task.Review.Reason})
	}
	return nil
}

// keepCheckOf keeps a card that has just been reassigned from landing without the check that it was approved under.
// A profile that is gone may have had any check.
func (c *Change) keepCheckOf(oldAssignee string) error {
	t := &c.Task
	isApproved := t.Stage == StageLand || t.Landing.Mode.Lands() && t.Review.Approved != ""
	if !isApproved || t.Status.closed() {
		return nil
	}
	name := c.Policy.ProfileFor(oldAssignee)
	old, known := c.Policy.Profiles[name]
	// A card that has no profile kept its approval only if it had no check to lose.
	if name == "" || known && (len(old.Check) == 0 || slices.Equal(old.Check, c.Policy.ProfileOf(*t).Check)) {
		return nil
	}
	if t.Stage == StageLand && t.Status == Running {
		return c.statusError("assign", "that would change its check, so let the landing finish first")
	}
	t.Review.withdrawApproval()
	t.Review.NeedsPerson = true
	t.Review.Reason = "it was approved with the check of another profile"
	if t.Stage == StageLand {
		t.Conflicts = nil
		c.enter(StageReview, "")
	}
	return nil
}

// landModeHasChanged reports whether the card was approved for a way of landing that no longer applies.
func (p *Policy) landModeHasChanged(t Task) bool {
	return t.Landing.Mode != "" && t.Landing.Mode != p.landModeOfWork(t)
}

const landModeChanged = "its profile has changed how it lands since it was approved"

func (p *Policy) hasProfile(t Task) bool {
	_, known := p.Profiles[p.ProfileFor(t.Assignee)]
	return known
}

// doubtAbout returns why finished work in a worktree must not go on without a person, or "" if it may.
func (p *Policy) doubtAbout(t Task) string {
	switch base := p.BaseSettingOf(t); {
	case t.Changes == nil:
		return ""
	case !p.hasProfile(t):
		return "it no longer has a profile that says whether it lands: assign it to one before you approve it"
	case p.landModeHasChanged(t):
		return landModeChanged
	case p.landModeOfWork(t).Lands() && !t.Changes.isBasedOn(base):
		return fmt.Sprintf("its base has been edited, but its work was done on %s", text.Quote(t.Changes.BaseBranch))
	default:
		return ""
	}
}
