package task

import "slices"

// History is a card with its links and everything that has happened to it. Its lists are oldest first.
type History struct {
	Card
	Parents     []Parent
	Children    []Ref
	Comments    []Comment
	Runs        []Run
	Attachments []Attachment
	// ParentAttachments lists all of the attachments of the card's parents, and those that a step has from its card.
	// It is read only for a worker.
	ParentAttachments []Attachment
	Omitted           Omitted

	// Whole is a step's card, with its own history but not its steps. It is nil if this card is no step.
	Whole *History
	// StepList has the card's steps, without their bodies. Each follows the steps that it was created after.
	StepList []Step
	// Event is the event that the card comes from. It is nil if no trigger made it, or if the event is gone.
	Event *TriggerEvent
}

// Step is a step as its card shows it.
type Step struct {
	Card
	// After lists the steps of the same card that it waits for.
	After []ID
}

// Omitted counts the oldest entries that each of a card's lists leaves out.
type Omitted struct {
	Comments    int `json:"comments"`
	Events      int `json:"events"`
	Runs        int `json:"runs"`
	Attachments int `json:"attachments"`
}

// Parent is a card as its children see it: what it produced, and where.
type Parent struct {
	Ref
	Handoff
	Workspace Workspace
	Branch    string
	// Work is what the child's worktree must take in. It is nil unless the parent has worked in a worktree.
	Work *ParentWork
	// Closing is true if a person has completed the parent while it ran, and its work has yet to be committed.
	Closing bool
}

// AsParent returns what a card's children see of it.
func (p *Policy) AsParent(t Task) Parent {
	workspace := p.WorkspaceOf(t)
	parent := Parent{
		Ref:       t.AsRef(),
		Handoff:   t.Handoff,
		Workspace: workspace,
		Branch:    BranchOf(t.ID, t.Branch, workspace),
		Closing:   t.Finished() && t.OpenRun != 0 && workspace.Kind == Worktree,
	}
	if t.Changes != nil {
		parent.Work = &ParentWork{
			Card:         t.ID,
			Title:        t.Title,
			Source:       workspace.Path,
			Branch:       parent.Branch,
			Changes:      *t.Changes,
			Landed:       t.Landing.Landed,
			LandedCommit: t.Landing.Commit,
		}
	}
	return parent
}

// LatestSummary returns the card's own summary, or else that of its worker's latest run that has one.
func (h History) LatestSummary() string {
	if h.Summary != "" {
		return h.Summary
	}
	for _, run := range slices.Backward(h.Runs) {
		if run.Summary != "" && !run.Stage.PastWork() {
			return run.Summary
		}
	}
	return ""
}

// LastChanges returns the latest run that recorded the state of its worktree, and whether there is one.
func (h History) LastChanges() (Run, bool) {
	for _, run := range slices.Backward(h.Runs) {
		if run.Changes != nil {
			return run, true
		}
	}
	return Run{}, false
}

// reviewedChanges returns the work that a person last reviewed, or nil. If several runs have left that commit,
// it takes the first, because the person may have seen no later diff.
func (h History) reviewedChanges() *WorktreeChanges {
	for _, run := range h.Runs {
		if run.Changes != nil && run.Changes.Known() && run.Changes.Commit == h.Review.Seen {
			return run.Changes
		}
	}
	return nil
}
