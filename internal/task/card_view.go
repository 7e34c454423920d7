package task

import (
	"fmt"
	"slices"
	"time"
)

// Card is a [Task] as people see it, with the values that depend on the policy and on the rest of the board.
type Card struct {
	Task
	// Limit is the failure limit that applies to the card.
	Limit FailureLimit
	// EffectiveWorkspace is the card's own workspace, or else its profile's, or else a scratch folder.
	EffectiveWorkspace Workspace
	// EffectiveMaxRuntime is the card's own timeout, or else its profile's. Zero means no timeout.
	EffectiveMaxRuntime time.Duration
	// CostLimit is the card's own cost limit, or else its profile's. Zero means no limit.
	CostLimit USD
	// RaisedCostLimit is the limit to offer a stopped card that cannot run again without a higher one.
	RaisedCostLimit USD
	// CanStartOver is true if the card's agent may have a conversation, which its next run would continue.
	CanStartOver bool
	// Waiting says why a queued card has not started. It is nil if nothing is in the way.
	Waiting *Waiting
	// Scheduled is true while the card is queued for a time that is still to come, whatever else it waits for.
	Scheduled bool
	// OpenParent is the card that Waiting mentions, if any: a parent, a step that has stopped, or a step's card.
	OpenParent Ref
	// Run is the card's open run, or nil.
	Run *Run
	// EffectiveBase is the card's own base, or else its profile's. It is empty for the repository's default branch.
	EffectiveBase string
	// LandMode is how the card lands once it is approved.
	LandMode LandMode
	// LandsOnRequest is true if it then lands although its profile has land: none.
	LandsOnRequest bool
	// ReviewRun is the run that did the work, if the card is in review.
	ReviewRun *Run
	// SameCauseCount is the number of other cards that have the same status and the same cause.
	SameCauseCount int
	// IsScript is true if the card's profile runs the body as a file.
	IsScript bool
	// RunsAgent is true if the card's profile runs a coding agent.
	RunsAgent bool
	// Warning describes a known problem that will make the next run fail.
	Warning string
}

// NewCard computes the view of a stored card. The caller fills in [Card.ReviewRun] and [Card.SameCauseCount].
func (p *Policy) NewCard(t Task, run *Run, parent Ref, load Load, now time.Time) Card {
	card := Card{
		Task:                t,
		Limit:               p.FailureLimitOf(t),
		EffectiveWorkspace:  p.WorkspaceOf(t),
		EffectiveMaxRuntime: p.MaxRuntimeOf(t),
		CostLimit:           p.CostLimitOf(t),
		RaisedCostLimit:     p.RaisedLimitFor(t),
		CanStartOver:        p.CanStartOver(t),
		Waiting:             p.WhyWaiting(t, parent, load, now),
		Scheduled:           t.IsScheduled(now),
		OpenParent:          parent,
		Run:                 run,
		EffectiveBase:       p.BaseSettingOf(t),
		LandMode:            p.LandModeOf(t),
		LandsOnRequest:      p.LandsOnRequest(t),
		IsScript:            p.ProfileOf(t).RunsBody() && !t.HasSteps(),
		RunsAgent:           p.ProfileOf(t).Agent != "",
	}
	if card.Waiting == nil && t.Status == Ready && t.Stage == StageLand {
		card.Waiting = waitFor(WaitLandingQueue, "waits for its turn to land")
	}
	if _, known := p.Profiles[t.Assignee]; !known && t.Assignee != "" && !t.Status.closed() {
		card.Warning = fmt.Sprintf("there is no profile %q in config.yaml, so the card's runs cannot start", t.Assignee)
	}
	return card
}

// Warnings lists what a person should know about the card that its status does not show.
func (c Card) Warnings() []string {
	warnings := []string{c.Warning, c.WorkWarning()}
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
}

// BranchName returns the card's branch, which has a default if the card runs in a worktree.
func (c Card) BranchName() string {
	return BranchOf(c.ID, c.Branch, c.EffectiveWorkspace)
}

// BaseName returns the branch that the card starts from and lands in. It returns "" if the card has no worktree,
// or if its first run has yet to find out which is the repository's default branch.
func (c Card) BaseName() string {
	known := c.Changes != nil && !c.Changes.FromFirstRelease()
	switch {
	case known && (c.Stage.PastWork() || c.Status.closed() || c.Changes.BaseSetting == c.EffectiveBase):
		return c.Changes.BaseBranch
	case c.EffectiveWorkspace.Kind == Worktree:
		return c.EffectiveBase
	default:
		return ""
	}
}
