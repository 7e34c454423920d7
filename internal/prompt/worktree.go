package prompt

import (
	"fmt"
	"slices"
	"strings"

	"andon/internal/diff"
	"andon/internal/task"
	"andon/internal/text"
)

const aboutWorktree = `
Your working folder is in a git worktree on the branch %s. It has the work of this card's parents and of any
earlier attempts. Andon commits what you leave there, except for ignored files, so delete what does not belong in the
work. You need not commit. Do not merge, rebase, push or switch branches.

Your summary describes this card's work from then on, so cover all of it, and not only this attempt.
`

func writeWorktree(b *strings.Builder, h task.History) {
	fmt.Fprintf(b, aboutWorktree, h.BranchName())
	writeSubfolder(b, h)
}

// writeSubfolder explains the paths of a card that works below the top of its repository.
func writeSubfolder(b *strings.Builder, h task.History) {
	if h.Changes != nil && h.Changes.Subfolder != "" {
		fmt.Fprintf(b, "\nYour working folder is the repository's %s. "+
			"The paths in diffs, conflicts and comments on lines start at the top of the repository.\n",
			diff.DisplayPath(h.Changes.Subfolder))
	}
}

const afterFailedLanding = `
## Why this card is back

Its work was finished, but the check failed once the latest %[1]s had been merged into it. Your folder has that merge.
Change the work so that the check passes together with what is new in %[1]s, and do not undo that.
Attempt %[2]d, below, has the check's output.
`

const afterReview = `
## Why this card is back

Its work was reviewed, and changes were requested. The latest comments, below, say which. Deal with each of them,
or say in your summary why you did not.
`

// writeReturn tells a worker what has sent its card back, unless a worker has succeeded since.
func writeReturn(b *strings.Builder, h task.History) {
	if h.Stage.PastWork() {
		return
	}
	if wasPlanRejected(h) {
		b.WriteString(afterPlanReview)
		return
	}
	for _, run := range slices.Backward(h.Runs) {
		switch {
		case run.Stage == task.StageLand && run.Outcome == task.CheckFailed:
			fmt.Fprintf(b, afterFailedLanding, h.BaseName(), run.Attempt)
			return
		case run.Outcome == task.ChangesRequested:
			b.WriteString(afterReview)
			return
		case run.Outcome.ClaimsSuccess():
			// A person who has seen the work, and has not approved it, has sent it back.
			if h.Review.Seen != "" && h.Review.Approved == "" {
				b.WriteString(afterReview)
			}
			return
		case run.Outcome == task.Landed || run.Outcome == task.Pushed:
			return
		}
	}
}

const howToResolve = `
Each conflict starts at a line of < signs and ends at a line of > signs. This card's version comes first, and the other
follows the line of = signs. A part after a line of | signs, if there is one, is what both started from.

Edit each file so that it does what both versions meant to do, and delete the marker lines. That is all: it needs no
git command. The card cannot be completed while a marker remains.
`

// writeConflicts lists the files in which the worker finds conflict markers.
func writeConflicts(b *strings.Builder, h task.History) {
	marked := slices.DeleteFunc(slices.Clone(h.Conflicts), func(c task.Conflict) bool {
		return !c.HasMarkers || c.Keep != ""
	})
	if len(marked) == 0 || h.Stage.PastWork() {
		return
	}
	b.WriteString("\n## Conflicts to resolve\n\n")
	b.WriteString("Other work has changed the same lines as this card, in these files:\n\n")
	for _, conflict := range marked[:min(len(marked), maxNamedFiles)] {
		fmt.Fprintf(b, "- %s, against %s\n", diff.DisplayPath(conflict.Path), conflict.With)
	}
	if more := len(marked) - maxNamedFiles; more > 0 {
		fmt.Fprintf(b, "- and %s: search for <<<<<<<\n", text.Count(more, "more file"))
	}
	b.WriteString(howToResolve)
}
