package task

import (
	"andon/internal/fault"
	"andon/internal/limit"
)

// LinkState is what the board's links say about a parent and a child.
type LinkState struct {
	Linked      bool // the link exists
	WouldCycle  bool // the child is the parent, or one of its ancestors
	ParentCount int  // how many the child has
}

// Link makes the card wait for a parent. Linking twice is harmless.
func Link(parent Task, kin LinkState) Action {
	return func(c *Change) error {
		child := c.Task
		switch {
		case kin.Linked:
			return nil
		case parent.ID == child.ID:
			return fault.New(fault.Conflict, "cannot link %s to itself: that would be a cycle", child.ID)
		case kin.WouldCycle:
			return fault.New(fault.Conflict, "cannot make %s wait for %s, which already waits for it: that would be a cycle", child.ID, parent.ID)
		case child.Status == Running && !parent.Finished():
			return c.refuse("add an unfinished parent to", "reclaim it first, or let it finish")
		}
		if err := limit.CheckBatch("parents", kin.ParentCount+1); err != nil {
			return err
		}
		c.countParents(parent.holds(), func() { c.record(EventLinked, Detail{Parent: parent.ID}) })
		return nil
	}
}

// Unlink frees the card from a parent.
func Unlink(parent Task, kin LinkState) Action {
	return func(c *Change) error {
		if !kin.Linked {
			return fault.New(fault.NotFound, "%s is not a parent of %s", parent.ID, c.Task.ID)
		}
		c.countParents(-parent.holds(), func() { c.record(EventUnlinked, Detail{Parent: parent.ID}) })
		return nil
	}
}

// ParentChanged tells the card that a parent has finished, or was reopened after it had.
func ParentChanged(before, after Task) Action {
	return func(c *Change) error {
		c.countParents(after.holds()-before.holds(), func() {})
		return nil
	}
}

// holds is 1 while the card holds up its children, and then 0.
func (t Task) holds() int {
	if t.Finished() {
		return 0
	}
	return 1
}

// countParents keeps a queued card ready exactly when no parent is open.
// The reason is recorded ahead of the promotion that it may cause.
func (c *Change) countParents(more int, recordReason func()) {
	was := c.Task.Status
	c.Task.OpenParents += more
	if was.Queued() {
		c.queue()
	}
	recordReason()
	if was == Todo && c.Task.Status == Ready {
		c.record(EventPromoted, Detail{})
	}
}
