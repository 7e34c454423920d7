package task

import (
	"fmt"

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

// landModeHasChanged reports whether the card was approved for a way of landing that no longer applies.
func (p *Policy) landModeHasChanged(t Task) bool {
	return t.Landing.Mode != "" && t.Landing.Mode != p.landModeOfWork(t)
}

const landModeChanged = "its profile has changed how it lands since it was approved"

// doubtAbout returns why finished work in a worktree must not go on without a person, or "" if it may.
func (p *Policy) doubtAbout(t Task) string {
	_, hasProfile := p.Profiles[p.ProfileFor(t.Assignee)]
	switch base := p.BaseSettingOf(t); {
	case t.Changes == nil:
		return ""
	case !hasProfile:
		return "it no longer has a profile that says whether it lands: assign it to one before you approve it"
	case p.landModeHasChanged(t):
		return landModeChanged
	case p.landModeOfWork(t).Lands() && !t.Changes.isBasedOn(base):
		return fmt.Sprintf("its base has been edited, but its work was done on %s", text.Quote(t.Changes.BaseBranch))
	default:
		return ""
	}
}
