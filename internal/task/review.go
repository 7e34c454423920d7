package task

import (
	"cmp"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
)

// maxReviewRounds is how often a reviewer may request changes in a row. The last time, a person decides instead.
const maxReviewRounds = 3

// ReviewState is what a card remembers of its reviews.
type ReviewState struct {
	// Approved is the commit that may land. An approval covers no other, except for clean merges of the base.
	Approved string
	// ApprovedBy is the person who gave the approval. It is empty if the card needed none.
	ApprovedBy string
	ApprovedAt time.Time
	// Seen is the commit that a person last reviewed. It is empty if the next review must show everything.
	Seen string
	// NeedsPerson is true from when a person's review is called for until a person has decided.
	NeedsPerson bool
	// Reason says why, if it was Andon that called for that review.
	Reason string

	// Reviewer is the profile that has reviewed the card's current work, and Verdict is what it decided.
	Reviewer string
	Verdict  Outcome
	// Rounds counts the reviewer's requests for changes since it last approved, or a person last decided.
	Rounds int
}

// withdrawApproval is for work that has changed. What a person approved, a person must see again.
func (r *ReviewState) withdrawApproval() {
	withdrawn := ReviewState{Seen: r.Seen, Rounds: r.Rounds, NeedsPerson: r.NeedsPerson || r.ApprovedBy != ""}
	if r.NeedsPerson {
		withdrawn.Reason = r.Reason
	}
	*r = withdrawn
}

// approveAs approves the card's work as it stands. The person is empty if no person's approval is needed.
func (c *Change) approveAs(person string) {
	if c.Task.Changes == nil {
		return
	}
	r := &c.Task.Review
	r.Approved = c.Task.reviewableCommit()
	r.ApprovedBy = person
	r.ApprovedAt = c.Now
}

// recordDecision notes that a person has read the card's work as it stands.
func (c *Change) recordDecision() {
	r := &c.Task.Review
	r.Seen = c.Task.reviewableCommit()
	r.NeedsPerson = false
	r.Reason = ""
	r.Rounds = 0
}

// reviewableCommit returns the commit that has the card's work, or "" if none is known to.
func (t Task) reviewableCommit() string {
	if t.Changes == nil || t.Changes.FromFirstRelease() {
		return ""
	}
	return t.Changes.Commit
}

// hasLeftWorkOut reports whether the card's commit lacks some of its work.
func (t Task) hasLeftWorkOut() bool {
	return t.reviewableCommit() != "" && t.Changes.Uncommitted
}

// Approve accepts the work of a card that is in review, with an optional comment.
// The card then lands if its profile says so or land is true, and is otherwise done. If it is a plan that is in review,
// its steps start.
func Approve(comment string, land bool) Action {
	return func(c *Change) error {
		if !c.Task.Allows(VerbApprove) {
			return c.statusError("approve", "only a card in review is approved")
		}
		if err := c.addComment("reason", comment); err != nil {
			return err
		}
		if c.Task.Steps.Proposed {
			return c.approvePlan(land)
		}
		if land {
			if err := c.requestLanding(); err != nil {
				return err
			}
		}
		return Complete(Handoff{}, false)(c)
	}
}

// approveByPerson ends a person's review with an approval.
func (c *Change) approveByPerson() error {
	if c.Task.reviewableCommit() != "" && !c.Policy.hasProfile(c.Task) {
		return fault.New(fault.Conflict, "cannot approve %s, as it has no profile that says whether it lands: "+
			"assign it to one, or complete it with --no-land", c.Task.ID)
	}
	if c.Policy.LandModeOf(c.Task).Lands() {
		if err := c.checkBaseIsCurrent(); err != nil {
			return err
		}
	}
	c.recordDecision()
	c.approveAs(c.Actor)
	c.deliver()
	if c.Task.Status == Done {
		c.record(EventCompleted, Detail{Summary: c.Task.Summary})
	} else {
		c.record(EventApproved, Detail{Commit: c.Task.Review.Approved})
	}
	return nil
}

// RequestChanges sends a card that is past work back to its worker, who reads the reason and the comments.
func RequestChanges(reason string, comments ...LineComment) Action {
	return func(c *Change) error {
		if err := c.beginMove(VerbRequestChanges); err != nil {
			return err
		}
		if err := c.addReview(reason, comments); err != nil {
			return err
		}
		if c.Task.Steps.Proposed {
			c.rejectPlan()
			c.record(EventChangesRequested, Detail{})
			return nil
		}
		c.Task.Review.withdrawApproval()
		c.recordDecision()
		// A request to land was for the work as it stood. The profile's own setting applies again after the changes.
		c.Task.Landing.Mode = ""
		c.Task.Landing.Returns = 0
		c.returnToWork(fixChanges)
		c.record(EventChangesRequested, Detail{})
		return nil
	}
}

// addReview leaves the comments of a request for changes, which needs a reason or a comment on a line.
func (c *Change) addReview(reason string, comments []LineComment) error {
	if len(comments) == 0 {
		if err := limit.Note.Require("reason", reason); err != nil {
			return err
		}
	}
	if err := c.addComment("reason", reason); err != nil {
		return err
	}
	return c.addLineComments(comments)
}

// ReportApproval records a reviewer's verdict that the work is good. The card moves only when the run closes.
func ReportApproval(summary string) Action {
	return func(c *Change) error {
		if err := c.requireReviewer(); err != nil {
			return err
		}
		if err := limit.Note.Require("summary", summary); err != nil {
			return err
		}
		if c.Run.Verdict != "" {
			return c.checkRepeatedVerdict(Approved)
		}
		if c.Run.MustReadComments() {
			return ErrUnreadComments
		}
		c.Run.Verdict = Approved
		c.Run.Summary = summary
		return nil
	}
}

// ReportChanges records a reviewer's verdict that the work must change. The card moves only when the run closes.
func ReportChanges(reason string, comments ...LineComment) Action {
	return func(c *Change) error {
		if err := c.requireReviewer(); err != nil {
			return err
		}
		if c.Run.Verdict != "" {
			return c.checkRepeatedVerdict(ChangesRequested)
		}
		if c.Run.MustReadComments() {
			return ErrUnreadComments
		}
		if err := c.addReview(reason, comments); err != nil {
			return err
		}
		c.Run.Verdict = ChangesRequested
		c.Run.Summary = cmp.Or(strings.TrimSpace(reason), "See the comments on the lines.")
		return nil
	}
}

func (c *Change) requireReviewer() error {
	if c.Run.Stage != StageReview {
		return fault.New(fault.Forbidden,
			"only a reviewer approves or requests changes: end with complete, request-review or block")
	}
	return nil
}

func (c *Change) passReviewer() {
	r := &c.Task.Review
	r.Reviewer, r.Verdict, r.Rounds = c.Run.Profile, Approved, 0
	c.Task.LastError = ""
	if doubt := c.Policy.doubtAbout(c.Task); doubt != "" {
		c.reviewAgain(doubt)
		return
	}
	c.askPersonOrDeliver()
}

func (c *Change) failReviewer() {
	r := &c.Task.Review
	r.Reviewer, r.Verdict = c.Run.Profile, ChangesRequested
	r.Rounds++
	c.Task.LastError = ""
	if r.Rounds >= maxReviewRounds || c.Task.AtMostOnce {
		c.askPerson()
		return
	}
	c.returnToWork(fixChanges)
}

// reviewAgain withdraws any approval, because the work or its settings have changed, and has a person decide.
func (c *Change) reviewAgain(reason string) {
	t := &c.Task
	t.Review.withdrawApproval()
	t.Review.Reason = reason
	t.Conflicts = nil
	t.LastError = ""
	c.askPerson()
}

// WorkWarning returns what a person should know about the card's finished work. It is usually empty.
func (t Task) WorkWarning() string {
	return joinWarnings(t.Review.Reason, t.LastWarning)
}
