package templates

import (
	"slices"

	"andon/internal/diff"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// LandModeField is the hidden field in which a form has the [task.LandMode] that its page showed.
const LandModeField = "land_mode"

// MergePreview says whether a card would merge into its base right now.
type MergePreview struct {
	// Checked is false if the card has nothing to merge.
	Checked   bool
	Conflicts []string
	// Problem says why git could not tell.
	Problem string
}

func (m MergePreview) isClean() bool {
	return m.Checked && m.Problem == "" && len(m.Conflicts) == 0
}

func (m MergePreview) describeConflicts(base string) string {
	const maxNamed = 10
	return "it conflicts with " + base + " in " + text.JoinFirst(m.Conflicts, maxNamed, diff.DisplayPath)
}

// approveLabel says what an approval does.
func approveLabel(mode task.LandMode) string {
	switch mode {
	case task.LandMerge:
		return "Approve and land"
	case task.LandPR:
		return "Approve and open a pull request"
	default:
		return "Approve"
	}
}

func requestChangesLabel(drafts store.DraftList) string {
	if len(drafts) == 0 {
		return "Request changes"
	}
	return "Request changes (" + text.Count(len(drafts), "comment") + ")"
}

func reasonPrompt(drafts store.DraftList) string {
	if len(drafts) == 0 {
		return "What should change?"
	}
	return "Anything else to change?"
}

// unsentQuestion is asked before an approval that leaves drafts behind.
func unsentQuestion(drafts store.DraftList) string {
	return "You have " + text.Count(len(drafts), "comment") + " that an approval does not send. Approve anyway?"
}

// reviewerRun returns the run in which an agent gave its verdict on the card's current work.
func (v CardView) reviewerRun() (task.Run, bool) {
	for _, run := range slices.Backward(v.Runs) {
		if run.Stage == task.StageReview && run.Outcome == v.Review.Verdict && v.Review.Verdict != "" {
			return run, true
		}
	}
	return task.Run{}, false
}
