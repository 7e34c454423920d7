package task

import (
	"fmt"
	"time"
)

// Card is a task as people see it: with all that follows from the policy and the rest of the board.
type Card struct {
	Task
	Limit               Limit
	EffectiveWorkspace  Workspace     // where it runs, whoever chose that
	EffectiveMaxRuntime time.Duration // how long a run may take, whoever chose that
	Waiting             *Waiting
	OpenParent          Ref    // the open parent that Waiting names
	Run                 *Run   // its open run
	ReviewRun           *Run   // the run that has asked for its review
	SameCause           int    // other cards that are blocked for its cause
	IsScript            bool   // its profile runs its body
	Warning             string // what will make its next run fail, if that is known
}

// NewCard works out the card that a task is now.
func (p *Policy) NewCard(t Task, run *Run, parent Ref, load Load, now time.Time) Card {
	var warning string
	if _, known := p.Profiles[t.Assignee]; !known && t.Assignee != "" && t.Status != Done && t.Status != Archived {
		warning = fmt.Sprintf("there is no profile %q in config.yaml, so the card's runs cannot start", t.Assignee)
	}
	return Card{
		Task: t, Run: run, OpenParent: parent,
		Limit:               p.LimitOf(t),
		EffectiveWorkspace:  p.WorkspaceOf(t),
		EffectiveMaxRuntime: p.MaxRuntimeOf(t),
		Waiting:             p.WhyWaiting(t, parent, load, now),
		IsScript:            p.Profiles[p.ProfileFor(t.Assignee)].RunsBody(),
		Warning:             warning,
	}
}

// BranchName is the branch of its worktree, whoever chose that.
func (c Card) BranchName() string {
	return BranchOf(c.ID, c.Branch, c.EffectiveWorkspace)
}

// History is a card with what has happened to it, oldest first.
type History struct {
	Card
	Parents     []Parent
	Children    []Ref
	Comments    []Comment
	Runs        []Run
	Attachments []Attachment
	Inherited   []Attachment // those of its parents
}

// Parent is a card that another waits for, with what it handed over.
type Parent struct {
	Ref
	Handoff
	Workspace Workspace
	Branch    string
}

// AsParent is what a card's children see of it.
func (p *Policy) AsParent(t Task) Parent {
	place := p.WorkspaceOf(t)
	return Parent{Ref: Ref{t.ID, t.Title, t.Status}, Handoff: t.Handoff, Workspace: place, Branch: BranchOf(t.ID, t.Branch, place)}
}

// LatestSummary is the last thing that was said about the card's work.
func (h History) LatestSummary() string {
	summary := h.Summary
	for i := len(h.Runs) - 1; summary == "" && i >= 0; i-- {
		summary = h.Runs[i].Summary
	}
	return summary
}
