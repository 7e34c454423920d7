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
	Payload      json.RawMessage
}

// EventFileOf returns the file in which a card's worker finds the payload of its [TriggerEvent].
func (p *Policy) EventFileOf(id ID) string {
	return filepath.Join(p.InputsFolderOf(id), "event.json")
}

// hasAgent reports whether a coding agent is assigned to a new card, or to any of its steps.
func (p *Policy) hasAgent(card Task, steps []StepDraft) bool {
	return p.ProfileOf(card).Agent != "" ||
		slices.ContainsFunc(steps, func(s StepDraft) bool { return p.Profiles[s.Assignee].Agent != "" })
}

// isUntrusted reports whether the card is untrusted, or would be once its next run has started.
func (p *Policy) isUntrusted(t Task) bool {
	return t.Untrusted || (t.Trigger != "" && p.Profiles[p.nextProfile(t)].Agent != "")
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
const untrustedWork = "it comes from a trigger, so a person must review it"

// hasUntrustedWork reports whether the card has work that must not leave its branch without a person's review.
// A step's work goes only to its card's branch.
func (t Task) hasUntrustedWork() bool {
	return t.Untrusted && t.Changes != nil && !t.IsStep()
}
