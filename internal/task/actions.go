package task

import (
	"cmp"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Block stops a card until a person unblocks it.
func Block(reason string, kind BlockKind) Action {
	return func(c *Change) error {
		block, err := parseBlock(reason, kind)
		if err != nil {
			return err
		}
		if err := c.beginMove(VerbBlock); err != nil {
			return err
		}
		c.blockForPerson(block)
		c.record(EventBlocked, c.Task.Block.detail())
		return nil
	}
}

// Unblock queues a blocked card and resets its retries. It keeps the block history,
// so that a card which is blocked again and again is noticed. A card that asks a question needs an answer:
// the note, or an earlier comment.
func Unblock(note string) Action {
	return func(c *Change) error {
		if err := c.beginMove(VerbUnblock); err != nil {
			return err
		}
		if err := c.addComment("reason", note); err != nil {
			return err
		}
		if err := c.requireAnswer("reason"); err != nil {
			return err
		}
		if err := c.requireAllowance(); err != nil {
			return err
		}
		c.release()
		c.queue()
		c.record(EventUnblocked, Detail{})
		return nil
	}
}

// Promote queues a card that is blocked or in triage, and clears its block history.
// If there is such a history, it requires a note that says what has changed.
func Promote(note string) Action {
	return func(c *Change) error {
		if err := c.beginMove(VerbPromote); err != nil {
			return err
		}
		if err := c.addComment("note", note); err != nil {
			return err
		}
		if err := c.requireAnswer("note"); err != nil {
			return err
		}
		if len(c.Task.BlockHistory) > 0 && strings.TrimSpace(note) == "" {
			return fault.Field("note",
				"%s has been blocked before, so promote needs a note that says what has changed", c.Task.ID)
		}
		if err := c.requireAllowance(); err != nil {
			return err
		}
		c.resetRetriesAndBlocks()
		c.queue()
		c.record(EventPromoted, Detail{})
		return nil
	}
}

// Complete marks a card as done on a person's request. For a card in review that is an approval, so the worker's
// summary and metadata are kept unless the person gives new ones, and the card goes on to land if it should.
// With noLand the card is done without landing, and only then may one that should land skip its review.
func Complete(h Handoff, noLand bool) Action {
	return func(c *Change) error {
		handoff, err := h.clean()
		if err != nil {
			return err
		}
		if err := c.beginMove(VerbComplete); err != nil {
			return err
		}
		t := &c.Task
		if t.Status == Review || t.Stage.PastWork() {
			handoff.Summary = cmp.Or(handoff.Summary, t.Summary)
			if handoff.Metadata == nil {
				handoff.Metadata = t.Metadata
			}
		}
		switch {
		case noLand:
			t.Landing.Mode = ""
			t.Review = ReviewState{Seen: t.Review.Seen}
		case t.Status == Review:
			t.Handoff = handoff
			return c.approveByPerson()
		case c.Policy.LandModeOf(*t).Lands():
			return c.statusError("complete", "its work should land, so add --no-land to mark it as done without that")
		}
		c.markDone(handoff)
		c.record(EventCompleted, Detail{Summary: handoff.Summary})
		return nil
	}
}

// Reclaim stops a card's worker and queues the card again. The stopped run is not charged.
func Reclaim(c *Change) error {
	if err := c.beginMove(VerbReclaim); err != nil {
		return err
	}
	c.queue()
	c.record(EventReclaimed, Detail{})
	return nil
}

// Archive takes a card off the board, or a step out of a plan that has yet to be approved.
// It does nothing to a card that is already archived.
func Archive(c *Change) error {
	if c.Task.Status == Archived {
		return nil
	}
	if err := c.beginMove(VerbArchive); err != nil {
		return err
	}
	if c.isInProposedPlan() {
		return c.dropFromPlan()
	}
	c.move(Archived)
	c.record(EventArchived, Detail{})
	return nil
}

// Reopen queues a done or archived card as if it were new. Its runs and comments are kept.
func Reopen(c *Change) error {
	if err := c.beginMove(VerbReopen); err != nil {
		return err
	}
	c.reopen()
	return nil
}

func (c *Change) reopen() {
	c.resetRetriesAndBlocks()
	c.Task.CompletedAt = time.Time{}
	c.Task.Steps.HasBranch = false // The base may have moved on, and gc may have removed the branch.
	c.Task.Review = ReviewState{}
	// The next push needs the lease of the last one.
	c.Task.Landing = Landing{PullRequest: PullRequest{Pushed: c.Task.Landing.PullRequest.Pushed}}
	c.enterWork()
	c.queue()
	c.record(EventReopened, Detail{})
}

// WithNote leaves a note as a comment, unless it is blank, and then applies an action that has no note of its own.
func WithNote(note string, action Action) Action {
	return func(c *Change) error {
		if err := c.addComment("note", note); err != nil {
			return err
		}
		return action(c)
	}
}

// AddComment adds a comment, which people and later workers can read.
func AddComment(body string) Action {
	return func(c *Change) error {
		if err := limit.Note.Require("body", body); err != nil {
			return err
		}
		return c.addComment("body", body)
	}
}
