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
		// An open run commits them as it closes, and a child commits what the first release has left.
		if t := c.Task; t.Status == Done && !wasDone && t.OpenRun == 0 && t.reviewableCommit() != "" {
			return ErrEditsComeFirst
		}
		return nil
	}
}

// AfterEdits applies an action, and then gives the card the work that includes a person's edits, unless a run has
// changed that work since it was read as before. An approval thus stays one of the commit that the page showed.
// It refuses nothing, because a person must be able to finish a card whose repository is gone, but it notes on the card
// what they should know.
func AfterEdits(before *WorktreeChanges, edits Committed, action Action) Action {
	return func(c *Change) error {
		if err := action(c); err != nil {
			return err
		}
		t := &c.Task
		if edits.WorktreeChanges != nil && t.Status == Done && t.OpenRun == 0 && t.Changes.Equal(before) {
			t.Changes = edits.WorktreeChanges
			t.LastWarning = "its work includes edits that were made by hand after its last run"
		}
		warnings := []string{edits.LeftOut}
		if len(edits.Markers) > 0 {
			warnings = append(warnings, DescribeMarkers(edits.Markers))
		}
		if edits.Error != "" {
			warnings = append(warnings, commitFailedPrefix+": "+edits.Error)
		}
		for _, warning := range warnings {
			if !strings.Contains(t.LastWarning, warning) {
				t.LastWarning = joinWarnings(t.LastWarning, warning)
			}
		}
		return nil
	}
}
