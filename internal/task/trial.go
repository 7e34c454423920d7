package task

import (
	"fmt"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Trial tests a fix for an incident, which is all the blocked cards with one cause. One of the cards is unblocked,
// and if its next run succeeds, so are the others that were in the incident when the trial started.
type Trial struct {
	// Card is the card that was unblocked. It is empty if the incident has had no trial.
	Card ID
	// Failure says why the trial ended without unblocking the other cards. It is empty while the trial is in progress.
	Failure string
}

// InProgress reports whether the trial has started and has not ended yet.
func (t Trial) InProgress() bool {
	return t.Card != "" && t.Failure == ""
}

// Describe tells people how the trial is going. It returns "" if there has been no trial.
func (t Trial) Describe() string {
	switch {
	case t.Card == "":
		return ""
	case t.InProgress():
		return fmt.Sprintf("%s is being tried, and the rest follow if it gets done", t.Card)
	default:
		return fmt.Sprintf("the trial of %s released nothing, as %s", t.Card, t.Failure)
	}
}

// TrialEnd says how a trial ended, so that the caller can update the rest of the incident.
type TrialEnd struct {
	// Cause identifies the incident.
	Cause Cause
	// Failure says why the other cards stay blocked. It is empty if the trial passed.
	Failure string
	// ByPerson is true if a person ended the trial by moving its card.
	ByPerson bool
}

// Retry is a person's request to retry the cards of an incident.
type Retry struct {
	// Note is added to each card as a comment.
	Note string
	// All unblocks every card at once, without a trial.
	All bool
	// Fresh has the cards' agents start new conversations.
	Fresh bool
	// Until leaves out the cards that stopped after this time, which the person has not seen. Zero leaves out none.
	Until time.Time
}

// Check validates the request, given the incident's latest trial. An incident can have only one trial at a time.
func (r Retry) Check(trial Trial) error {
	if trial.InProgress() && !r.All {
		return fault.New(fault.Conflict, "%s: wait for it, or retry all", trial.Describe())
	}
	return limit.Note.Check("note", r.Note)
}

// NeedsTrial reports whether the retry starts with a trial, given the oldest of its cards.
// The answer to a question is not a fix that could be tested.
func (r Retry) NeedsTrial(oldest Task) bool {
	return !r.All && !oldest.Block.IsQuestion()
}

// Action returns the action to apply to each of the retry's cards, given the oldest one, which a trial uses.
func (r Retry) Action(oldest Task) Action {
	return StartingOver(r.Fresh, func(c *Change) error {
		switch {
		case !r.NeedsTrial(oldest):
			return Unblock(r.Note)(c)
		case c.Task.ID == oldest.ID:
			return r.startTrial(c)
		default:
			c.Task.Block.TrialCard = oldest.ID
			return c.addComment("note", r.Note)
		}
	})
}

func (r Retry) startTrial(c *Change) error {
	cause := c.Task.Block.Cause // Unblocking the card clears its block.
	if err := Unblock(r.Note)(c); err != nil {
		return err
	}
	c.Task.TrialCause = cause
	return nil
}

// endTrialAfterRun ends the card's trial once a run has moved the card. The trial passes if the run
// did its work, even if that work still waits for approval.
func (c *Change) endTrialAfterRun() {
	if outcome := c.Run.Outcome; c.Task.Status.Queued() && (outcome == Conflicted || outcome == Deferred) {
		return // The fix has not been tried yet.
	}
	var end TrialEnd
	if !c.Run.Outcome.passesStage() {
		end.Failure = "its attempt " + c.Run.Outcome.Phrase()
	}
	c.endTrial(end)
}

// endTrial ends the card's trial. It does nothing if the card is not on trial.
func (c *Change) endTrial(end TrialEnd) {
	if c.Task.TrialCause == "" {
		return
	}
	end.Cause = c.Task.TrialCause
	c.TrialEnd = &end
	c.Task.TrialCause = ""
}
