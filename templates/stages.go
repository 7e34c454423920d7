package templates

import (
	"cmp"
	"slices"

	"andon/internal/task"
)

// stages lists the steps on a card's way that apply to it, each with how far it has come.
// A card that has no worktree has none, because its status says all that they would.
func (v CardView) stages() []indicator {
	if v.Changes == nil && v.EffectiveWorkspace.Kind != task.Worktree {
		return nil
	}
	steps := []indicator{v.workStep(), v.checkStep(), v.reviewerStep(), v.personStep(), v.landStep()}
	steps = slices.DeleteFunc(steps, func(step indicator) bool { return step.label == "" })
	if len(steps) == 1 {
		return nil
	}
	return steps
}

func doneStep(label string) indicator { return indicator{green, "✓", label} }

// laterStep is a step that is still to come. A card that is done has none.
func (v CardView) laterStep(label string) indicator {
	if v.Status == task.Done {
		return indicator{}
	}
	return indicator{grey, "○", label}
}

// currentStep is the step that the card is at.
func (v CardView) currentStep(label string) indicator {
	switch {
	case v.Status.NeedsPerson() || v.Steps.Stopped > 0:
		return indicator{red, "■", label}
	case v.Status == task.Running || v.Steps.Running > 0:
		return indicator{blue, "▶", label}
	default:
		return indicator{blue, "◔", label}
	}
}

func (v CardView) isPastWork() bool {
	return v.Stage.PastWork() || v.Status == task.Review || v.Status == task.Done
}

// wasCutShort reports whether the card is on its way with work that a person has ended, and not its worker.
func (v CardView) wasCutShort() bool {
	outcome := v.lastWorkRun().Outcome
	return v.Stage.PastWork() && v.Status != task.Done && !v.HasSteps() && outcome != "" && !outcome.ClaimsSuccess()
}

func (v CardView) workStep() indicator {
	switch {
	case v.wasCutShort():
		return indicator{amber, "▲", "Work"}
	case v.isPastWork():
		return doneStep("Work")
	default:
		return v.currentStep("Work")
	}
}

// checkStep is green only if the check has passed on the work as it stands.
func (v CardView) checkStep() indicator {
	run := v.lastWorkRun()
	isUnchecked := !v.isPastWork() || changedSince(v.Task, run) || (v.wasCutShort() && run.Check == nil)
	failed := indicator{amber, "▲", "Check failed"}
	switch {
	case v.Status.NeedsPerson() && v.Stage == task.StageLand && v.LastOutcome == task.CheckFailed:
		return failed
	case isUnchecked && len(v.Profile.Check) > 0:
		return v.laterStep("Check")
	case isUnchecked || run.Check == nil:
		return indicator{}
	case run.Check.Passed:
		return doneStep("Check")
	default:
		return failed
	}
}

// changedSince reports whether a card's work is no longer what a run left, as after an edit in its worktree.
func changedSince(t task.Task, run task.Run) bool {
	return run.Changes != nil && t.Changes != nil && run.Changes.Commit != t.Changes.Commit
}

// lastWorkRun returns the zero run if the card's worker has had none.
func (v CardView) lastWorkRun() task.Run {
	for _, run := range slices.Backward(v.Runs) {
		if !run.Stage.PastWork() {
			return run
		}
	}
	return task.Run{}
}

// reviewerStep and personStep show no approval while the card is back at work, because new work is reviewed again.
func (v CardView) reviewerStep() indicator {
	switch review := v.Review; {
	case v.IsStep(): // A step is reviewed with its card.
		return indicator{}
	case !v.isPastWork() && v.Profile.Reviewer != "":
		return v.laterStep("Review by " + v.Profile.Reviewer)
	case !v.isPastWork():
		return indicator{}
	case v.Stage == task.StageReview && v.Task.Queue != "" && v.Status != task.Done:
		return v.currentStep("Review by " + v.Task.Queue)
	case review.Verdict == task.Approved:
		return doneStep("Approved by " + review.Reviewer)
	case review.Verdict == task.ChangesRequested:
		return indicator{amber, "▲", review.Reviewer + " wants changes"}
	default:
		return indicator{}
	}
}

func (v CardView) personStep() indicator {
	review := v.Review
	needsPerson := review.NeedsPerson || review.ApprovedBy != "" || v.Profile.Review == task.ReviewAlways
	switch {
	case v.Status == task.Review:
		return indicator{blue, "◆", "You"}
	case review.ApprovedBy != "" && v.isPastWork():
		return doneStep("Approved by " + review.ApprovedBy)
	case needsPerson && v.Stage != task.StageLand && !v.IsStep():
		return v.laterStep("You")
	default:
		return indicator{}
	}
}

func (v CardView) landStep() indicator {
	switch {
	case v.Landing.Landed && v.Landing.Commit == "" && v.Landing.PullRequest.Number == 0:
		return doneStep("Nothing to land")
	case v.Landing.Landed && v.Landing.Commit != "":
		return doneStep("Landed in " + baseOf(v.Card) + " as " + task.ShortCommit(v.Landing.Commit))
	case v.Landing.Landed:
		return doneStep("Landed in " + baseOf(v.Card))
	case v.Status == task.Done && v.Changes != nil && v.Changes.Files > 0:
		return indicator{grey, "○", "Not landed"}
	case !v.LandMode.Lands():
		return indicator{}
	case v.Stage == task.StageLand && v.Status != task.Done:
		return v.currentStep(landLabel(v.Card))
	default:
		return v.laterStep(landLabel(v.Card))
	}
}

// landLabel says what landing does with a card.
func landLabel(c task.Card) string {
	if c.LandMode == task.LandPR {
		return "Pull request to " + baseOf(c)
	}
	return "Land in " + baseOf(c)
}

func baseOf(c task.Card) string {
	return shortTitle(cmp.Or(c.BaseName(), "the base"))
}
