package task

import "andon/internal/fault"

// GitJob is all that git must know to serve one run of a card that has a worktree. It is stored in the run's folder,
// so keys may be added, but none renamed.
type GitJob struct {
	Stage Stage `json:"stage"`
	Card  ID    `json:"card"`
	// PartOf is the card whose branch is the base, if this one is a step.
	PartOf  ID     `json:"part_of,omitempty"`
	Attempt int    `json:"attempt"`
	Title   string `json:"title"`
	// Summary is the worker's account of the work that is reviewed or landed.
	Summary string `json:"summary,omitempty"`

	// Source is the path that the card's workspace names.
	Source string `json:"source,omitempty"`
	Location
	// Worktree is the path of the card's own worktree.
	Worktree string `json:"worktree"`
	// Throwaway is a free path for a worktree that lasts no longer than the run.
	Throwaway string `json:"throwaway"`
	Branch    string `json:"branch"`
	// Base is the card's or its profile's setting, which may be empty or [CheckedOutBranch].
	Base string `json:"base,omitempty"`
	// LandMode is how the card is to land, as far as that is known by now.
	LandMode LandMode `json:"land"`
	// Confined is true if the run takes place in the sandbox.
	Confined bool `json:"confined,omitempty"`
	// Previous is where the card's earlier runs left this worktree, or nil if none has.
	Previous *WorktreeChanges `json:"previous,omitempty"`
	// Parents lists the finished parents whose work may have to be merged in. A landing has none.
	Parents []ParentWork `json:"parents,omitempty"`
	// Steps lists the work that the branch must have, if the card has steps. A landing has none.
	Steps []StepWork `json:"steps,omitempty"`
	// FinishedCards lists the finished cards that may have the branch checked out, and must give it up.
	FinishedCards []ID `json:"finished_cards,omitempty"`

	// Conflicts lists the conflicts that the card knows of, with any choices that a person has made.
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// MarkConflicts is true if a worker is to resolve a conflict that has markers. They are then committed.
	MarkConflicts bool `json:"mark_conflicts,omitempty"`

	// Approved is the commit that may land. It is empty before an approval, and if the first release ran the card,
	// whose work then lands as it stands.
	Approved string `json:"approved,omitempty"`
	// Reviewed is the work that a person last reviewed, if any.
	Reviewed *WorktreeChanges `json:"reviewed,omitempty"`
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
	// LandedCommit is the commit by which it landed. It is empty if the parent had no changes.
	LandedCommit string `json:"landed_commit,omitempty"`
}

// StepWork is the work that a finished step has landed in its card's branch.
type StepWork struct {
	Step   string `json:"step"`
	Commit string `json:"commit"`
}

// BranchTakenError says that a card cannot work on a branch, because an unfinished card has it.
func BranchTakenError(branch string, owner ID) error {
	return fault.New(fault.Invalid, "the branch %s belongs to the card %s, which is not finished: "+
		"make that card a parent of this one, or give this one another --branch", branch, owner)
}

// GitJobFor returns what git must know for a card's open run, and whether the run has anything to do with git.
// The caller fills in what depends on the disk: the location, the paths, and the finished cards.
func (p *Policy) GitJobFor(h History) (GitJob, bool) {
	t := h.Task
	if !t.Stage.PastWork() && p.WorkspaceOf(t).Kind != Worktree {
		return GitJob{}, false
	}
	profile := p.ProfileOf(t)
	job := GitJob{
		Stage:         t.Stage,
		Card:          t.ID,
		PartOf:        t.PartOf,
		Attempt:       t.Attempts,
		Title:         t.Title,
		Summary:       t.Summary,
		Source:        p.WorkspaceOf(t).Path,
		Branch:        BranchOf(t.ID, t.Branch, Workspace{Kind: Worktree}),
		Base:          p.BaseSettingOf(t),
		LandMode:      p.LandModeOf(t),
		Previous:      t.Changes,
		Conflicts:     t.Conflicts,
		MarkConflicts: p.mayReturn(t),
		Approved:      t.Review.Approved,
		Reviewed:      h.reviewedChanges(),
		Passed:        t.Landing.Passed,
		Forge:         profile.Forge,
		PullRequest:   t.Landing.PullRequest,
	}
	if len(profile.Check) > 0 {
		job.CheckID = string(hashCause(profile.Check...))
	}
	if t.Stage.PastWork() && !t.Changes.FromFirstRelease() {
		// The settings may have been edited since, but what is reviewed and landed is the work that was done.
		job.Location = t.Changes.Location
		job.Branch = t.Changes.Branch
		job.Base = t.Changes.BaseSetting
	}
	if t.Stage == StageLand {
		job.LandMode = t.Landing.Mode
		return job, true
	}
	for _, parent := range h.Parents {
		if parent.Work != nil {
			job.Parents = append(job.Parents, *parent.Work)
		}
	}
	for _, step := range h.StepList {
		if step.Finished() && step.Landing.Commit != "" {
			job.Steps = append(job.Steps, StepWork{Step: step.Step, Commit: step.Landing.Commit})
		}
	}
	return job, true
}
