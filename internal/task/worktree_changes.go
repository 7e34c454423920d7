package task

import (
	"fmt"

	"andon/internal/text"
)

// WorktreeChanges compares a card's worktree, at the end of a run, with the commit that the card started from.
type WorktreeChanges struct {
	// Worktree is the path of the worktree.
	Worktree string `json:"worktree"`
	// Base is the commit that the card started from.
	Base string `json:"base"`
	// Commit is the commit that the worktree was on. It is empty if the worktree could not be read.
	Commit     string `json:"commit"`
	Files      int    `json:"files"`
	Insertions int    `json:"insertions"`
	Deletions  int    `json:"deletions"`
	// Uncommitted is true if some of the changes were not committed. The counts include them.
	Uncommitted bool `json:"uncommitted"`
}

// Known reports whether the worktree could be compared with its base.
func (c WorktreeChanges) Known() bool {
	return c.Commit != ""
}

// Describe summarizes the changes, as in "4 files, +120 −8".
func (c WorktreeChanges) Describe() string {
	if !c.Known() {
		return "changes unknown"
	}
	if c.Files == 0 {
		return "no changes"
	}
	return fmt.Sprintf("%s, +%s −%s", text.Count(c.Files, "file"), text.Number(c.Insertions), text.Number(c.Deletions))
}
