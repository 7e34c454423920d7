package task

import (
	"errors"
	"strings"
)

// ErrEditsComeFirst means that an action would make a card done while its worktree may have a person's edits.
var ErrEditsComeFirst = errors.New("the edits in the card's worktree must be committed first")

// UnlessEditsComeFirst applies an action, or fails with [ErrEditsComeFirst].
func UnlessEditsComeFirst(action Action) Action {
	return func(c *Change) error {
		wasDone := c.Task.Status == Done
		if err := action(c); err != nil {
			return err
		}
		if _, editable := c.Task.GitJobForEdits(); editable && c.Task.Status == Done && !wasDone {
			return ErrEditsComeFirst
		}
		return nil
	}
}

// GitJobForEdits returns what git must know to commit a person's edits, and whether the card can have any.
// An open run commits them as it closes, and a child commits what the first release has left.
func (t Task) GitJobForEdits() (GitJob, bool) {
	if t.OpenRun != 0 || t.reviewableCommit() == "" {
		return GitJob{}, false
	}
	return GitJob{
		Stage:    StageWork,
		Card:     t.ID,
		Title:    t.Title,
		Location: t.Changes.Location,
		Worktree: t.Changes.Worktree,
		Branch:   t.Changes.Branch,
		Previous: t.Changes,
	}, true
}

// AfterEdits applies an action, and notes on the card what could not be committed before it. That refuses nothing,
// because a person must be able to finish a card whose repository is gone.
func AfterEdits(edits Committed, action Action) Action {
	return func(c *Change) error {
		if err := action(c); err != nil {
			return err
		}
		warning := edits.LeftOut
		if edits.Error != "" {
			warning = commitFailedPrefix + ": " + edits.Error
		}
		if !strings.Contains(c.Task.LastWarning, warning) {
			c.Task.LastWarning = joinWarnings(c.Task.LastWarning, warning)
		}
		return nil
	}
}
