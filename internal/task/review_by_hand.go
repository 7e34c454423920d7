package task

import (
	"cmp"
	"fmt"
	"strings"

	"andon/internal/fault"
	"andon/internal/text"
)

// ReviewRequest is a person's request that a card's work be reviewed as it stands.
type ReviewRequest struct {
	Handoff
	// Reviewer is the profile that the person expects to review the work. It may be empty.
	Reviewer string
	// Force allows the card's worker to be stopped.
	Force bool
}

// SendToReview ends a card's work on a person's request. The card goes to its profile's reviewer, if there is one,
// and always to a person, who is warned that no worker has finished it. A landing then runs the check as usual.
func SendToReview(request ReviewRequest) Action {
	return func(c *Change) error {
		handoff, err := request.clean()
		if err != nil {
			return err
		}
		if err := c.beginMove(VerbRequestReview); err != nil {
			return err
		}
		if obstacle := c.obstacleToReview(request.Force); obstacle != "" {
			return c.statusError(VerbRequestReview.phrase(), obstacle)
		}
		if err := c.checkReviewer(request.Reviewer); err != nil {
			return err
		}
		warning := "it was sent to review by " + c.Actor + " before a worker had finished it"
		if len(c.Policy.ProfileOf(c.Task).Check) > 0 {
			warning += " and passed its check"
		}
		c.passOn(workResult{Handoff: handoff, warning: warning, needsPerson: true})
		c.record(EventKind(ReviewRequested), Detail{Summary: handoff.Summary, Warning: warning})
		return nil
	}
}

// obstacleToReview says why an approval could not deliver the card's work as it stands, or returns "".
func (c *Change) obstacleToReview(force bool) string {
	t := c.Task
	hasWorktree := t.Changes != nil || c.Policy.WorkspaceOf(t).Kind == Worktree
	switch {
	case t.Stage.PastWork():
		return "its work is finished already"
	case t.HasSteps():
		return "it goes to review when its steps are done"
	case t.Plan: // An approval would seem to be of a plan, and would deliver the card with none.
		return "it asks for a plan, and has none yet: to have its work reviewed instead, edit it with --plan=false"
	case t.OpenParents > 0:
		return "it waits for a parent"
	case hasWorktree && t.IsStep():
		return "the work of a step is reviewed with its card, " + string(t.PartOf)
	case hasWorktree && t.Status == Running:
		return "its work is not committed yet, so block it, and ask again when its worker has stopped"
	case hasWorktree && t.OpenRun != 0:
		return "its work is not committed yet, so ask again when its worker has stopped"
	case hasWorktree && t.Changes == nil:
		return "it has not run in its worktree yet, so it has no work to review"
	case len(t.Conflicts) > 0:
		return "it has a conflict, which must be resolved first"
	case t.Status == Running && !force:
		return "add --force to stop its worker"
	default:
		return ""
	}
}

// checkReviewer refuses a reviewer that would not get the card, because only its profile chooses one.
func (c *Change) checkReviewer(name string) error {
	name = strings.TrimSpace(name)
	switch {
	case name == "":
		return nil
	case c.Task.Changes == nil:
		return fault.Field("reviewer",
			"a reviewer reads a diff, and %s has none: leave the reviewer out, and a person reviews it", c.Task.ID)
	case !strings.EqualFold(name, c.Policy.reviewerOf(c.Task)):
		return fault.Field("reviewer", "%s does not review %s: make it the `reviewer` of the card's profile in "+
			"config.yaml, or leave the reviewer out", text.Quote(name), c.Task.ID)
	default:
		return nil
	}
}

// ReopenReview is [RequestChanges] for a card that has not been approved yet, and needs no reason.
func ReopenReview(reason string) Action {
	return func(c *Change) error {
		if err := c.checkAllows(VerbReopenReview); err != nil {
			return err
		}
		// Without a comment, an agent that resumes its conversation would not know why it has the card again.
		fallback := fmt.Sprintf("%s sent this back from review, and gave no reason.", c.Actor)
		return RequestChanges(cmp.Or(strings.TrimSpace(reason), fallback))(c)
	}
}
