package task

import (
	"slices"
	"strings"

	"andon/internal/fault"
)

// RemovedText stands where a text was before a person removed it.
const RemovedText = "[removed]"

// Remove records that a card is being removed for good. The caller deletes it.
// dependent is a child that is neither done nor archived, or a child or step that still has a worker. It may be nil.
func Remove(dependent *Ref) Action {
	return func(c *Change) error {
		switch {
		case c.Task.IsStep():
			return fault.New(fault.Conflict,
				"cannot remove %s by itself, as it is a step: remove its card, %s", c.Task.ID, c.Task.PartOf)
		case c.Task.Status != Archived:
			return c.statusError("remove", "archive it first")
		case c.Task.OpenRun != 0:
			return fault.New(fault.Conflict, "cannot remove %s yet: its worker is still being stopped", c.Task.ID)
		case dependent != nil && dependent.Status.closed():
			return fault.New(fault.Conflict, "cannot remove %s yet: the worker of %s is still being stopped",
				c.Task.ID, dependent.ID)
		case dependent != nil:
			return fault.New(fault.Conflict,
				"cannot remove %s: its child %s is unfinished; let that finish, archive it, or unlink the two",
				c.Task.ID, dependent.ID)
		}
		return RecordRemoval(c)
	}
}

// RecordRemoval is like [Remove], but refuses nothing. It is for a card that a backup has brought back.
func RecordRemoval(c *Change) error {
	c.record(EventRemoved, Detail{})
	return nil
}

// Copies returns the values that another field has if it repeats the comment.
// An imported card has the reason for each block in a comment too, after a label.
func (c Comment) Copies() []string {
	trimmed := strings.TrimSpace(c.Body)
	return slices.Compact([]string{c.Body, trimmed, strings.TrimPrefix(trimmed, "BLOCKED: ")})
}

// RemoveComment records that a comment is being removed, and clears the card's fields that repeat it.
// The caller deletes it, and says whether the card has had any other comment since it last moved.
func RemoveComment(comment Comment, hasOtherAnswer bool) Action {
	return func(c *Change) error {
		t := &c.Task
		for _, field := range []*string{&t.Block.Reason, &t.LastError, &t.Summary, &t.Result} {
			if *field != "" && slices.Contains(comment.Copies(), *field) {
				*field = RemovedText
			}
		}
		t.Block.Answered = t.Block.Answered && hasOtherAnswer
		c.advanceVersion()
		c.record(EventCommentRemoved, Detail{CommentID: comment.ID})
		return nil
	}
}

// RemoveAttachment records that an attachment is being removed. The caller deletes it.
func RemoveAttachment(a Attachment) Action {
	return func(c *Change) error {
		c.record(EventAttachmentRemoved, Detail{AttachmentID: a.ID})
		return nil
	}
}

// These are the reasons for which a restore blocks a card.
const (
	MayHaveRun = "A backup was restored, and this at-most-once card may have run since that backup. " +
		"Let it run only if its work has not been done."
	ParentRemoved = "A backup was restored without one of this card's parents, which has been removed. " +
		"Let it run only if it can do without that parent."
)

// BlockAfterRestore keeps an unfinished card from starting until a person has decided. A card that already waits
// for a person stays where it is and gets the reason as a comment, and no trial releases it any more.
func BlockAfterRestore(reason string) Action {
	return func(c *Change) error {
		if c.Task.Status.closed() {
			return nil
		}
		if c.Task.Status.NeedsPerson() || c.isInProposedPlan() {
			block := c.Task.Block
			block.TrialCard = ""
			err := c.addComment("reason", reason)
			c.Task.Block = block // The comment is no answer to a question.
			return err
		}
		if c.Run != nil {
			// The run has ended already. It keeps its real outcome, because that is what the person needs to know.
			defer func(old Run) { c.Run.StopReason, c.Run.StoppedBy = old.StopReason, old.StoppedBy }(*c.Run)
		}
		return Block(reason, "")(c)
	}
}
