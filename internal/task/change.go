package task

import (
	"cmp"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Dispatcher is the actor of the changes that no person or worker asked for.
const Dispatcher = "dispatcher"

// Change holds the input and the output of one [Action] on a card. The caller fills in the input and applies the
// action. It then stores all of the result, or none of it if the action returned an error.
type Change struct {
	// The caller loads this state, and the action modifies it.

	Task Task
	// Run is the card's open run, or nil if it has none.
	Run *Run
	// Guard is the circuit breaker of the open run's profile.
	Guard Guard

	// Plan is the steps that the open run's worker has planned, if that is its verdict.
	Plan []StepDraft

	// The caller provides these facts.

	// Whole is the card that this one is a step of, without its body. It is nil if this one is no step.
	Whole *Task
	// Steps lists the card's steps, without their bodies, while they are all done and it is at the stage of work.
	Steps []Task

	Policy *Policy
	// Actor is the name of whoever asked for the change.
	Actor string
	Now   time.Time
	// Jitter is a random number from 0 to 1, which varies the length of a backoff.
	Jitter float64

	// The action produces these results.

	Events      []Event
	Comments    []Comment
	GuardEvents []GuardEvent
	// TrialEnd is set if the action ended a trial of this card.
	TrialEnd *TrialEnd
	// BaseUpdate is set if the action has shown the state of a base.
	BaseUpdate *BaseUpdate
	// NewSteps lists the steps that the caller must create for the card, in this order.
	NewSteps []StepDraft

	// byWorker is true if the actor is the worker of the card's run.
	byWorker bool
	// followsCard is true if a step is reopened because its card was.
	followsCard bool
	// advanced is true once the change has given the card a new version.
	advanced bool
}

// Action is a rule that is ready to be applied to a card. If it returns an error, the change must be discarded.
type Action func(*Change) error

// InOrder returns an action that applies several, and stops at the first error.
func InOrder(actions ...Action) Action {
	return func(c *Change) error {
		for _, action := range actions {
			if err := action(c); err != nil {
				return err
			}
		}
		return nil
	}
}

// runProfile returns the profile of the card's run, which may differ from the card's current assignee.
func (c *Change) runProfile() Profile {
	return c.Policy.Profiles[c.Run.Profile]
}

// record adds an event. The event includes the card's current status, so record it after any move.
func (c *Change) record(kind EventKind, detail Detail) {
	detail.Status = c.Task.Status
	detail.PartOf = c.Task.PartOf
	c.Events = append(c.Events, Event{Kind: kind, Detail: detail})
}

// recordForRun adds an event that belongs to the card's run.
func (c *Change) recordForRun(kind EventKind, detail Detail) {
	detail.Attempt = c.Run.Attempt
	c.record(kind, detail)
	c.Events[len(c.Events)-1].RunID = c.Run.ID
}

// addComment adds a comment by the actor, unless body is blank. An error names the given input field.
func (c *Change) addComment(field, body string) error {
	if strings.TrimSpace(body) == "" {
		return nil
	}
	if err := limit.Note.Check(field, body); err != nil {
		return err
	}
	body = text.NormalizeNewlines(body)
	comment := Comment{Author: c.Actor, Body: body, CreatedAt: c.Now}
	if c.byWorker {
		comment.WrittenBy = c.Run.Attempt
	} else {
		c.advanceVersion()
		c.Task.Block.Answered = c.Task.Block.IsQuestion()
		if c.Run != nil && c.Run.TakesComments() {
			c.Run.HasUnreadComments = true
		}
	}
	c.Comments = append(c.Comments, comment)
	c.record(EventCommented, Detail{Note: body})
	return nil
}

// move sets the card's status. Every action that moves a card calls it, which guarantees that the worker is
// stopped when a card leaves running, and that only a card which is blocked or in triage has a block.
func (c *Change) move(to Status) {
	t := &c.Task
	if t.Status == to {
		return
	}
	if t.Status == Running && c.Run.Open() {
		c.Run.StopReason = Reclaimed
		c.Run.StoppedBy = c.Actor
	}
	if to != Blocked && to != Triage {
		t.Block = BlockInfo{}
	}
	if t.Status == Ready {
		c.endWait()
		t.KeepsSlot = false
	}
	t.Status = to
	t.Since = c.Now
	c.advanceVersion()
}

// queue moves the card to ready, or to todo if it waits for other cards. A card that is past work goes to a person
// instead if its profile no longer has the reviewer, or the way of landing, that it is to wait for.
func (c *Change) queue() {
	t := &c.Task
	if t.Stage == StageReview {
		t.Queue = c.Policy.reviewerOf(*t)
	}
	switch {
	case t.Stage == StageReview && t.Queue == "":
		c.move(Review)
	case t.Stage == StageLand && c.Policy.landModeHasChanged(*t):
		c.reviewAgain(landModeChanged)
	case t.Stage == StageWork && t.HasSteps():
		c.queueWithSteps()
	case t.OpenParents > 0, t.IsStep() && !c.Whole.LetsStepsRun():
		c.move(Todo)
	default:
		c.move(Ready)
	}
}

// markDone moves the card to done, with the given result.
func (c *Change) markDone(h Handoff) {
	h.Result = cmp.Or(h.Result, h.Summary)
	c.resetRetriesAndBlocks()
	c.Task.CompletedAt = c.Now
	c.Task.Handoff = h
	c.Task.LastError = ""
	c.Task.Queue = ""
	c.Task.Conflicts = nil
	c.move(Done)
}

// statusError returns the error for an action that the card's status does not allow.
func (c *Change) statusError(action, advice string) error {
	return fault.New(fault.Conflict, "cannot %s %s: it is %s; %s", action, c.Task.ID, c.Task.Phrase(), advice)
}
