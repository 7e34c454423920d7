package task

import (
	"fmt"

	"andon/internal/fault"
)

// This file says how a person's comment reaches a worker that is already running.

// ErrUnreadComments refuses an agent's verdict on the work while it has not read a person's comment.
var ErrUnreadComments = fault.New(fault.Conflict,
	"your verdict was not recorded, because a person has commented meanwhile: deal with that, and then give it again")

// NameComment returns the words that introduce a comment to a running agent. Its stored conversation is searched for
// them, to learn whether its model has read that comment.
func NameComment(id int64) string {
	return fmt.Sprintf("comment %d on your card", id)
}

// MustReadComments reports whether the run's worker has to read its comments before it can say that its job is done.
// A script is not expected to act on them.
func (r Run) MustReadComments() bool {
	return r.Agent != "" && r.HasUnreadComments
}

// TakesComments reports whether the run's worker can still act on a comment.
func (r Run) TakesComments() bool {
	return r.Live() && r.Verdict == "" && r.HasWorker()
}

// AgentHasStarted reports whether the run has a coding agent at work. Until then, a tool's caller is the setup.
func (r Run) AgentHasStarted() bool {
	return r.Agent != "" && (r.WorkerPID != 0 || r.Answered)
}

// ReadComments records that the run's worker has been given the comments up to this one, and whether more are left.
func ReadComments(last int64, more bool) Action {
	return func(c *Change) error {
		c.Run.LastComment = max(c.Run.LastComment, last)
		c.Run.HasUnreadComments = more
		c.Run.Answered = c.Run.Agent != "" // Only an agent takes comments, even if its start is not on record yet.
		return nil
	}
}

// LastReceivedComment returns the id of the latest comment that has reached the run's worker, or zero.
// An agent's prompt has not reached its model until that has answered.
func (r Run) LastReceivedComment() int64 {
	if r.Answered || (r.Agent == "" && r.WorkerPID != 0 && r.HasWorker()) {
		return r.LastComment
	}
	return 0
}

// SendNow leaves a comment, and stops the card's agent so that it continues at once with that comment.
// The stopped run is not charged. A card that is queued only gets the comment, which its next run reads.
func SendNow(body string) Action {
	return func(c *Change) error {
		t := &c.Task
		switch {
		case t.Stage == StageLand || (t.Status != Running && !t.Status.Queued()):
			return c.statusError("interrupt", "no agent is at work on it, so leave an ordinary comment")
		case t.HasSteps():
			return c.statusError("interrupt", "its steps do its work, so send the comment to the step that is running")
		case t.Status == Running && c.Run.Agent == "":
			return c.statusError("interrupt", "its worker is a script, which could only start again: "+
				"leave an ordinary comment, or reclaim the card")
		}
		if err := AddComment(body)(c); err != nil || t.Status != Running {
			return err
		}
		// Unlike a person's other moves, this does not end the card's trial, which the run that continues decides.
		c.queue()
		c.record(EventReclaimed, Detail{Reason: "to send the comment now"})
		t.KeepsSlot = t.Status == Ready
		return nil
	}
}

// CanSendNow reports whether an agent is at work on the card, so that [SendNow] would interrupt it.
// Once it has given its verdict, only the check is.
func (c Card) CanSendNow() bool {
	return c.Status == Running && c.Run != nil && c.Run.Agent != "" && c.Run.TakesComments()
}
