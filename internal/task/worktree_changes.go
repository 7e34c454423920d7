package task

import (
	"errors"
	"fmt"
	"reflect"

	"andon/internal/text"
)

// WorktreeChanges is a card's own work, as a run has left it on the card's branch.
type WorktreeChanges struct {
	// Worktree is the path of the worktree.
	Worktree string `json:"worktree"`
	// Base is the commit that the work is compared with. It has all that the branch has of the base and the parents.
	Base string `json:"base"`
	// Commit is the tip of the card's branch. It is empty if the worktree could not be read.
	Commit     string `json:"commit"`
	Files      int    `json:"files"`
	Insertions int    `json:"insertions"`
	Deletions  int    `json:"deletions"`
	// Uncommitted is true if the commit lacks some of the work. The first release committed nothing,
	// and its counts include such work.
	Uncommitted bool `json:"uncommitted"`

	// The first release recorded none of the other fields.

	Location
	Branch string `json:"branch,omitempty"`
	// BaseBranch is the branch that BaseSetting stood for when the card first ran with that setting.
	BaseBranch  string `json:"base_branch,omitempty"`
	BaseSetting string `json:"base_setting,omitempty"`
	// Start is where the branch was when the card took it over, if it existed before the card.
	Start string `json:"start,omitempty"`
	// Carried lists the commits that the diff leaves out although they are not in the base, such as the parents'.
	// Unless they have reached the base by the time the card lands, they count as its own work.
	Carried []string `json:"carried,omitempty"`
	// Parents has the commit that the card last took from each parent.
	Parents map[ID]string `json:"parents,omitempty"`
	// AsApproved is true if the work differs from the approved commit only by clean merges of the base.
	AsApproved bool `json:"as_approved,omitempty"`
}

// Equal reports whether two records are alike. Either may be nil.
func (c *WorktreeChanges) Equal(other *WorktreeChanges) bool {
	return c == other || reflect.DeepEqual(c, other)
}

// FromFirstRelease reports whether the work was recorded without being committed.
func (c WorktreeChanges) FromFirstRelease() bool {
	return c.Repository == ""
}

// isBasedOn reports whether the work was done on the base that a setting names. The first release recorded none.
func (c WorktreeChanges) isBasedOn(setting string) bool {
	return c.FromFirstRelease() || setting == c.BaseSetting || setting == c.BaseBranch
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

// Committed is what became of the work that a run has left in its worktree. It is zero if the run had none.
type Committed struct {
	// WorktreeChanges is nil after a review, and after a landing that found the work as it was approved.
	*WorktreeChanges
	// LeftOut names what could not be committed, and says why.
	LeftOut string `json:"left_out,omitempty"`
	// Markers lists the files that still have the markers of a conflict.
	Markers []string `json:"markers,omitempty"`
	// Error says why the work is not on the card's branch. It is usually empty.
	Error string `json:"error,omitempty"`
	// NoWorktree is true if the worktree is not there. That is as expected if the run failed before it was created.
	NoWorktree bool `json:"no_worktree,omitempty"`
}

// ErrNoWorktree is why a run does not succeed if its worktree was deleted before its work had been committed.
var ErrNoWorktree = errors.New("its worktree is gone")

// IsZero reports whether there is nothing to say.
func (c Committed) IsZero() bool {
	return c.WorktreeChanges == nil && c.Error == "" && !c.NoWorktree
}

// AdoptChanges records that the work of a card which the first release left in review has now been committed.
// It does nothing if the card has moved since.
func AdoptChanges(committed Committed) Action {
	return func(c *Change) error {
		t := &c.Task
		if t.Status == Review && t.Changes != nil && t.Changes.FromFirstRelease() {
			t.Changes = committed.WorktreeChanges
			t.LastWarning = joinWarnings(t.LastWarning, committed.LeftOut)
		}
		return nil
	}
}
