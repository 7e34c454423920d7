package task

// GitJob is all that git must know to serve one run of a card that has a worktree. It is stored in the run's folder,
// so keys may be added, but none renamed.
type GitJob struct {
	Stage   Stage  `json:"stage"`
	Card    ID     `json:"card"`
	Attempt int    `json:"attempt"`
	Title   string `json:"title"`
	// Summary is the worker's account of the work that is reviewed or landed.
	Summary string `json:"summary,omitempty"`

	Location
	// Worktree is the path of the card's own worktree.
	Worktree string `json:"worktree"`
	// Throwaway is a free path for a worktree that lasts no longer than the run.
	Throwaway string `json:"throwaway"`
	Branch    string `json:"branch"`
	// Base is the card's or its profile's setting, which may be empty or [CheckedOutBranch].
	Base string `json:"base,omitempty"`
	// Land is how the card is to land, as far as that is known by now.
	Land LandMode `json:"land"`
	// Previous is where the card's earlier runs left this worktree, or nil if none has.
	Previous *WorktreeChanges `json:"previous,omitempty"`
	// Parents lists the finished parents whose work may have to be merged in. A landing has none.
	Parents []ParentWork `json:"parents,omitempty"`
	// FinishedCards lists the finished cards that may have the branch checked out, and must give it up.
	FinishedCards []ID `json:"finished_cards,omitempty"`

	// Conflicts lists the conflicts that the card knows of, with any choices that a person has made.
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// MarkConflicts is true if a worker is to resolve a conflict that has markers. They are then committed.
	MarkConflicts bool `json:"mark_conflicts,omitempty"`

	// Approved is the commit that may land. It is empty before an approval, and if the first release ran the card,
	// whose work then lands as it stands.
	Approved string `json:"approved,omitempty"`
	// Reviewed is the commit that a person last reviewed, if any.
	Reviewed string `json:"reviewed,omitempty"`
	// CheckID identifies the profile's check, and is empty if it has none.
	CheckID string `json:"check_id,omitempty"`
	// Passed is the [GitJob.Proof] of the latest check that the card passed.
	Passed string `json:"passed,omitempty"`

	Forge       Forge       `json:"forge,omitzero"`
	PullRequest PullRequest `json:"pull_request,omitzero"`
}

// Proof stands for the fact that the job's check has passed on a tree.
func (j GitJob) Proof(tree string) string {
	return j.CheckID + ":" + tree
}

// Location says where a workspace is, in git's terms.
type Location struct {
	// Repository is the git folder that all of a repository's worktrees share, which identifies the repository.
	Repository string `json:"repository,omitempty"`
	// Subfolder is where the worker runs, relative to the top of the worktree. It is usually empty.
	Subfolder string `json:"subfolder,omitempty"`
}

// ParentWork is the work of a finished parent that ran in a worktree.
type ParentWork struct {
	Card  ID     `json:"card"`
	Title string `json:"title"`
	// Source and Branch are the parent's settings, which say where its work is if its changes do not.
	Source  string          `json:"source"`
	Branch  string          `json:"branch"`
	Changes WorktreeChanges `json:"changes"`
	// Landed is true if the work is in the parent's base, perhaps squashed by a forge.
	Landed bool `json:"landed,omitempty"`
}

// GitResult says how git has ended a run: every landing, and a run of work whose worker could not start for a conflict.
type GitResult struct {
	// Outcome is [Landed], [Pushed], [Conflicted], [CheckFailed], [Deferred] or [LandFailed]. It is [ReviewRequested]
	// if the work is no longer what was approved, and [RunBlocked] if only a person can let it land.
	Outcome Outcome `json:"outcome"`
	// Reason explains the last four of those.
	Reason string `json:"reason,omitempty"`
	// Base is the name of the base branch.
	Base string `json:"base,omitempty"`
	// Commit is the commit by which the card landed. It is empty if the card had no changes.
	Commit    string     `json:"commit,omitempty"`
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// Marked is true if the conflicts were committed to the card's branch, with their markers.
	Marked bool `json:"marked,omitempty"`
	// Check is the result of the check on the merged tree, if that ran.
	Check *CheckResult `json:"check,omitempty"`
	// Trouble is what has deferred the landing.
	Trouble BaseTrouble `json:"trouble,omitzero"`
	// PullRequest is set as soon as the branch has been pushed, even if no pull request could be opened.
	PullRequest PullRequest `json:"pull_request,omitzero"`
}
