package task

import (
	"cmp"
	"slices"

	"andon/internal/fault"
)

// This file says what a step is, and how it follows its card. The file steps.go has the card's side.

// StepInfo ties a step to its card. It is zero for a card that is no step.
type StepInfo struct {
	PartOf ID
	// Step is the step's name, which no other step of the card has.
	Step string
	// IsFix is true if Andon added the step because the card's work was sent back.
	IsFix bool
	// Dropped is true if the step was taken out of a plan. It is then archived, and no longer counts.
	Dropped bool

	// These are copies of the card's settings, which decide where the step runs and lands.

	CardAssignee  string
	CardBranch    string
	CardWorkspace Workspace
}

// IsStep reports whether the card is a step of another.
func (t Task) IsStep() bool {
	return t.PartOf != ""
}

// WholeID returns the id of a step's card, and any other card's own. They share that card's scratch folder.
func (t Task) WholeID() ID {
	return cmp.Or(t.PartOf, t.ID)
}

// IsStopped reports whether a step keeps its card from finishing until a person acts.
func (t Task) IsStopped() bool {
	return t.Status.NeedsPerson() || t.Abandoned()
}

func (s *StepInfo) copyFrom(card Task) {
	s.CardAssignee, s.CardBranch, s.CardWorkspace = card.Assignee, card.Branch, card.Workspace
}

// follow gives a step each new setting of its card for which it had the old one.
func (s *Settings) follow(old, card Settings) {
	followValue(&s.Assignee, old.Assignee, card.Assignee)
	followValue(&s.Tenant, old.Tenant, card.Tenant)
	followValue(&s.Priority, old.Priority, card.Priority)
	followValue(&s.MaxRuntime, old.MaxRuntime, card.MaxRuntime)
	followValue(&s.MaxRetries, old.MaxRetries, card.MaxRetries)
	followValue(&s.AtMostOnce, old.AtMostOnce, card.AtMostOnce)
	if s.ScheduledAt.Equal(old.ScheduledAt) {
		s.ScheduledAt = card.ScheduledAt
	}
}

func followValue[T comparable](step *T, old, card T) {
	if *step == old {
		*step = card
	}
}

// checkForStep refuses the settings that only a whole card can have.
func (s Settings) checkForStep() error {
	switch {
	case s.Workspace.Kind == Worktree:
		return fault.Field("workspace", "a step works in its card's repository: give the worktree to the card")
	case s.Branch != "":
		return fault.Field("branch_name", "a step's branch is named after it: give the branch to the card")
	case s.Base != "":
		return fault.Field("base", "a step lands in its card's branch: give the base to the card")
	case s.Plan:
		return fault.Field("plan", "a step cannot plan, because steps do not nest")
	default:
		return nil
	}
}

// CreateStep creates a step of [Change.Whole], which has counted it already. The caller loads the step's parents.
func CreateStep(id ID, d StepDraft, parents []Task) Action {
	return func(c *Change) error {
		card := *c.Whole
		draft := Draft{Settings: d.inherit(card.Settings), Origin: card.Origin}
		if d.Planned {
			draft.CreatorCard, draft.Root = card.ID, card.RootID()
		}
		info := StepInfo{PartOf: card.ID, Step: d.Name, IsFix: d.IsFix}
		info.copyFrom(card)
		if err := c.initCard(id, draft, info, parents); err != nil {
			return err
		}
		c.Task.Conflicts = d.Conflicts
		if profile := c.Policy.ProfileOf(c.Task); d.IsFix && !profile.takesInstructions() {
			c.block(fixNeedsPerson(c.Task), func() {})
		} else {
			c.queue()
		}
		c.recordCreation(parents)
		return nil
	}
}

// StepsFollow returns what a change to a card asks of each of its steps, or nil if it asks nothing. It also says
// whether the later steps must go first, so that none is ever left waiting for an archived one.
func StepsFollow(before, after Task) (action Action, lastFirst bool) {
	var actions []Action
	if edit := followEdit(before, after); edit != nil {
		actions = append(actions, edit)
	}
	wasReopened := before.Status.closed() && !after.Status.closed() && after.Stage == StageWork
	switch {
	case !before.HasSteps():
		return nil, false
	case !after.HasSteps():
		return dropStep, true
	case after.Status == Archived && before.Status != Archived:
		return archiveUnfinishedStep, true
	case wasReopened && before.Finished() && after.StepsAreDone():
		actions = append(actions, reopenPlannedStep)
	case wasReopened:
		actions = append(actions, reopenAbandonedStep)
	case after.Block.ByPerson && before.Status != Blocked:
		actions = append(actions, stopStep)
	}
	if after.Untrusted && !before.Untrusted {
		actions = append(actions, Distrust)
	}
	if before.LetsStepsRun() != after.LetsStepsRun() {
		actions = append(actions, requeueStep)
	}
	if len(actions) == 0 {
		return nil, false
	}
	return InOrder(actions...), false
}

// followEdit returns nil if the card's settings have not changed in a way that concerns its steps.
func followEdit(before, after Task) Action {
	inherited := before.Settings
	inherited.follow(before.Settings, after.Settings)
	if inherited == before.Settings && before.Branch == after.Branch && before.Workspace == after.Workspace {
		return nil
	}
	return func(c *Change) error {
		c.Task.copyFrom(after)
		return Edit(func(s *Settings) error {
			s.follow(before.Settings, after.Settings)
			// A step that was once started early, or whose own time has passed, must not escape its card's new time.
			if !after.ScheduledAt.Equal(before.ScheduledAt) && !s.ScheduledAt.After(c.Now) {
				s.ScheduledAt = after.ScheduledAt
			}
			return nil
		})(c)
	}
}

func requeueStep(c *Change) error {
	c.addOpenParents(0, func() {})
	return nil
}

func stopStep(c *Change) error {
	if c.Task.Status != Running {
		return nil
	}
	return Reclaim(c)
}

func archiveUnfinishedStep(c *Change) error {
	if !c.Task.Status.closed() {
		c.endTrial(TrialEnd{Failure: c.Actor + " chose to archive its card", ByPerson: true})
		c.move(Archived)
		c.record(EventArchived, Detail{})
	}
	return nil
}

func dropStep(c *Change) error {
	c.Task.Dropped = true
	return archiveUnfinishedStep(c)
}

func reopenAbandonedStep(c *Change) error {
	if c.Task.Abandoned() {
		c.followsCard = true
		c.reopen()
	}
	return nil
}

// reopenPlannedStep leaves out the fixes, because what they were asked to do is over.
func reopenPlannedStep(c *Change) error {
	if c.Task.Status.closed() && !c.Task.IsFix {
		c.followsCard = true
		c.reopen()
	}
	return nil
}

// RedoesLaterSteps reports whether the change has made a step do its work again, so that the steps after it must too.
// If it was their card that was reopened, that decides for each of them.
func (c *Change) RedoesLaterSteps() bool {
	return !c.followsCard && slices.ContainsFunc(c.Events, func(e Event) bool { return e.Kind == EventReopened })
}

// RedoStep has a step start again, because a step before it has been reopened and its inputs will change.
// One that runs at most once waits for a person, who has so far decided only about the other step.
func RedoStep(c *Change) error {
	const reason = "a step before it was reopened"
	switch t := c.Task; {
	case t.IsFix:
		return nil
	case t.Finished(), t.Stage.PastWork() && !t.Status.closed():
		c.reopen()
	case t.Status == Running:
		c.queue()
		c.record(EventReclaimed, Detail{Reason: reason})
	default:
		return nil
	}
	if c.Task.AtMostOnce && c.Task.Attempts > 0 {
		const advice = reason + ", but this step runs at most once, and has run: " +
			"unblock it to run it again, or complete it"
		c.blockWithoutRun(BlockInfo{Reason: advice, Cause: privateCause(c.Task.ID, advice)})
	}
	return nil
}

// dropFromPlan takes a step out of a proposed plan, which must keep at least one.
func (c *Change) dropFromPlan() error {
	if c.isOnlyStepOfPlan() {
		return fault.New(fault.Conflict, "cannot remove %s, the only step of its plan: "+
			"request changes to %s, or archive that card", c.Task.Step, c.Whole.ID)
	}
	return dropStep(c)
}

// isInProposedPlan reports whether the card is a step of a plan that no person has approved yet.
func (c *Change) isInProposedPlan() bool {
	return c.Whole != nil && c.Whole.Steps.Proposed
}

func (c *Change) isOnlyStepOfPlan() bool {
	return c.isInProposedPlan() && c.Whole.Steps.Total == 1
}

// IsInProposedPlan reports whether the card is a step of a plan that waits for approval.
func (h History) IsInProposedPlan() bool {
	return h.asChange().isInProposedPlan() && !h.Dropped
}

// CanMove is like [Task.Allows] for a verb that moves a card, but also knows what a step's card forbids.
func (h History) CanMove(v Verb) bool {
	c := h.asChange()
	return h.Allows(v) && c.checkStepsAllow(v) == nil && (v != VerbArchive || !c.isOnlyStepOfPlan())
}

// asChange lets a page ask the rules what they would refuse.
func (h History) asChange() *Change {
	c := &Change{Task: h.Task}
	if h.Whole != nil {
		c.Whole = &h.Whole.Task
	}
	return c
}

// CountLater counts the unfinished steps that wait for one of the card's steps, directly or through others.
func (h History) CountLater(id ID) int {
	next := map[ID][]ID{}
	for _, step := range h.StepList {
		if step.Status != Todo {
			continue
		}
		for _, earlier := range step.After {
			next[earlier] = append(next[earlier], step.ID)
		}
	}

	isLater := map[ID]bool{}
	for queue := []ID{id}; len(queue) > 0; queue = queue[1:] {
		for _, later := range next[queue[0]] {
			if !isLater[later] {
				isLater[later] = true
				queue = append(queue, later)
			}
		}
	}
	return len(isLater)
}
