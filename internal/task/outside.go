package task

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

// This file guards the cards that triggers create. Anyone may have written their event, and its text can mislead
// an agent that reads it. So whatever such an agent has a hand in runs in the sandbox, and lands only after a person's
// review. That includes scripts, which the agent may have written or which may run its code.

// TriggerEvent is the event for which a trigger created a card.
type TriggerEvent struct {
	ID           int64
	Stream, Kind string
	// Card is the card that the event is about, or whose worker emitted it. It is empty for most streams.
	Card ID
	// PayloadForViewer leaves out what Payload quotes of a receiver or of config.yaml.
	Payload, PayloadForViewer json.RawMessage
}

// EventFileOf returns the file in which a card's worker finds the payload of its [TriggerEvent].
func (p *Policy) EventFileOf(id ID) string {
	return filepath.Join(p.InputsFolderOf(id), "event.json")
}

// mayBeAgent reports whether the profile's worker may follow what it reads in its context. A command does if it
// wraps an agent that Andon does not know, and nothing tells that from one which does not.
func (p Profile) mayBeAgent() bool {
	return p.Agent != "" || (len(p.Command) > 0 && p.takesInstructions()) || p.Uses("{context_file}")
}

// hasAgent reports whether what may be an agent is assigned to a new card, or to any of its steps.
func (p *Policy) hasAgent(card Task, steps []StepDraft) bool {
	return p.ProfileOf(card).mayBeAgent() ||
		slices.ContainsFunc(steps, func(s StepDraft) bool { return p.Profiles[s.Assignee].mayBeAgent() })
}

// isUntrusted reports whether the card is untrusted, or would be once its next run has started.
func (p *Policy) isUntrusted(t Task) bool {
	return t.Untrusted || (t.Trigger != "" && p.Profiles[p.nextProfile(t)].mayBeAgent())
}

// TakesInParents reports whether a card's next run merges its parents' work, and the card is still trusted.
func (p *Policy) TakesInParents(t Task) bool {
	return !t.Untrusted && !t.Stage.PastWork() && p.WorkspaceOf(t).Kind == Worktree
}

// PassesOnDistrust reports whether a card that builds on this one gets untrusted work which no person has approved.
func (t Task) PassesOnDistrust() bool {
	return t.Untrusted && t.Changes != nil && !t.Landing.Landed && t.Review.ApprovedBy == ""
}

// Distrust makes a card untrusted.
func Distrust(c *Change) error {
	c.Task.Untrusted = true
	return nil
}

// NeedsSandbox reports whether a card's runs with a profile must not start outside the sandbox.
func (p *Policy) NeedsSandbox(t Task, profile Profile) bool {
	return p.isUntrusted(t) && (profile.Sandbox.Mode != SandboxOff || profile.Sandbox.OffByDefault)
}

// sandboxBlock returns the block that a card gets instead of a run which needs a sandbox that the machine lacks.
func (p *Policy) sandboxBlock(t Task) (BlockInfo, bool) {
	name := p.runProfileOf(t)
	if p.SandboxProblem == "" || !p.NeedsSandbox(t, p.Profiles[name]) {
		return BlockInfo{}, false
	}
	reason := fmt.Sprintf("an agent's card from a trigger needs the sandbox, unless the profile %s says "+
		"`sandbox: off`, but %s", name, p.SandboxProblem)
	return BlockInfo{Reason: reason, Kind: Capability, Cause: hashReason(reason)}, true
}

// untrustedWork is the reason for the review that such a card always gets.
const untrustedWork = "its work comes from a trigger, so a person must review it"

// hasUntrustedWork reports whether the card has work that must not leave its branch without a person's review.
// A step's work goes only to its card's branch.
func (t Task) hasUntrustedWork() bool {
	return t.Untrusted && t.Changes != nil && !t.IsStep()
}
