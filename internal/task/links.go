package task

import (
	"andon/internal/fault"
	"andon/internal/limit"
)

// LinkState is what the caller has looked up about a link between a parent and a child.
type LinkState struct {
	// Linked is true if the link already exists.
	Linked bool
	// WouldCycle is true if the child is the parent itself, or is one of the parent's ancestors.
	WouldCycle bool
	// ParentCount is the number of parents that the child has now.
	ParentCount int
}

// Link makes the card wait for a parent. It does nothing if the link already exists.
func Link(parent Task, link LinkState) Action {
	return func(c *Change) error {
		if link.Linked {
			return nil
		}
		if err := c.CheckLink(parent, link); err != nil {
			return err
		}
		c.advanceVersion()
		c.addOpenParents(countIfOpen(parent), func() { c.record(EventLinked, Detail{Parent: parent.ID}) })
		return nil
	}
}

// CheckLink returns the reason why the card cannot get a new parent, or nil if it can.
func (c *Change) CheckLink(parent Task, link LinkState) error {
	child := c.Task
	switch {
	case parent.ID == child.ID:
		return fault.New(fault.Conflict, "cannot link %s to itself: that would be a cycle", child.ID)
	case link.WouldCycle:
		return fault.New(fault.Conflict,
			"cannot make %s wait for %s, which already waits for it: that would be a cycle", child.ID, parent.ID)
	case child.Status == Running && !parent.Finished():
		return c.statusError("add an unfinished parent to", "reclaim it first, or let it finish")
	case child.Stage == StageLand && !child.Status.closed() && c.Policy.MustLandFirst(parent, child):
		return fault.New(fault.Conflict, "cannot link %s now that it is approved, as the work of %s "+
			"would land with it: land that card first, or request changes", child.ID, parent.ID)
	}
	return limit.CheckBatch("parents", link.ParentCount+1)
}

// Unlink removes one of the card's parents.
func Unlink(parent Task, link LinkState) Action {
	return func(c *Change) error {
		if !link.Linked {
			return fault.New(fault.NotFound, "%s is not a parent of %s", parent.ID, c.Task.ID)
		}
		c.advanceVersion()
		c.Task.Review.Seen = "" // The parent's work may now count as the card's own, and no review has shown it.
		c.addOpenParents(-countIfOpen(parent), func() { c.record(EventUnlinked, Detail{Parent: parent.ID}) })
		return nil
	}
}

// ParentChanged updates the card when one of its parents finishes, or is reopened after it had finished.
func ParentChanged(before, after Task) Action {
	return func(c *Change) error {
		c.addOpenParents(countIfOpen(after)-countIfOpen(before), func() {})
		return nil
	}
}

// countIfOpen returns what a parent contributes to its child's [State.OpenParents]: 1 until it finishes, and then 0.
func countIfOpen(parent Task) int {
	if parent.Finished() {
		return 0
	}
	return 1
}

// addOpenParents adjusts the count of unfinished parents, and moves a queued card between todo and ready to match.
// It calls recordReason after the move, because an event includes the card's new status,
// and before it records the promotion that the move may amount to.
func (c *Change) addOpenParents(delta int, recordReason func()) {
	oldStatus := c.Task.Status
	c.Task.OpenParents += delta
	if oldStatus.Queued() {
		c.queue()
	}
	recordReason()
	if oldStatus == Todo && c.Task.Status == Ready {
		c.record(EventPromoted, Detail{})
	}
}
