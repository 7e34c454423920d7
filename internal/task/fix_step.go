package task

import (
	"slices"
	"strconv"
)

// This file adds a step to a card whose work is sent back, because such a card has no worker to return to.

// The titles of a fix say why it was added. Its worker gets the details with its card's context.
// It has no body, so that no reviewer's words can ever be run as a script.
const (
	fixChanges  = "Make the requested changes"
	fixConflict = "Resolve the conflicts"
	fixCheck    = "Fix what the check has found"
)

// addFixStep leaves the step's name and its place among the others to the caller.
func (c *Change) addFixStep(title string) {
	fix := StepDraft{Settings: Settings{Title: title}, IsFix: true}
	for _, conflict := range c.Task.Conflicts {
		if conflict.Keep == "" {
			fix.Conflicts = append(fix.Conflicts, conflict)
		}
	}
	if c.Task.Changes != nil {
		c.keepBranch()
	}
	c.addSteps(fix)
}

// PlaceFixStep names a card's next fix, and says where it goes among the steps. It follows the last of them.
// If some have yet to run, the conflict was met in the branch that they start from, so it goes before those instead.
func PlaceFixStep(steps []Step) (name string, parents, children []Task) {
	isAwaited := map[ID]bool{}
	isOpen := map[ID]bool{}
	isTaken := map[string]bool{}
	for _, step := range steps {
		isTaken[step.Step] = true
		isOpen[step.ID] = !step.Finished()
		for _, earlier := range step.After {
			isAwaited[earlier] = true
		}
	}
	for n := 1; name == "" || isTaken[name]; n++ {
		name = "fix-" + strconv.Itoa(n)
	}
	for _, step := range steps {
		if isOpen[step.ID] && !slices.ContainsFunc(step.After, func(earlier ID) bool { return isOpen[earlier] }) {
			children = append(children, step.Task)
		}
		if !isAwaited[step.ID] {
			parents = append(parents, step.Task)
		}
	}
	if len(children) > 0 {
		parents = nil
	}
	return name, parents, children
}

// takesInstructions reports whether the profile's worker reads its context, which a script does not.
func (p Profile) takesInstructions() bool {
	return p.Completion != CompleteByExit && !p.RunsBody()
}

func fixNeedsPerson(fix Task) BlockInfo {
	const reason = "a script cannot read what is asked of it: give this step a body or assign it to an agent, " +
		"and unblock it; or do the work yourself in its card's workspace, and complete this step without landing"
	return BlockInfo{Reason: reason, Kind: Capability, Cause: privateCause(fix.ID, reason)}
}
