package templates

import (
	"slices"

	"github.com/a-h/templ"

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
	"andon/store"
)

// CardView is what a card's page shows.
type CardView struct {
	store.CardDetails
	// Profile is the card's profile as it is configured now.
	Profile task.Profile
	// Log is the end of the log of the card's latest run.
	Log  LogView
	Diff DiffView
	// Drafts are those of the person who sees the page.
	Drafts store.DraftList
	// Queue and Merge are zero unless the card is in review.
	Queue store.ReviewQueue
	Merge MergePreview
	// Unlanded lists the cards that would land before this one, if a person can land it now.
	Unlanded []task.Ref
	// A card with steps has PlanPage while they wait for approval, and StepRuns otherwise.
	PlanPage PlanPage
	StepRuns map[task.ID]store.StepRun
}

// isWide reports whether the page has a diff or a graph, which need its whole width.
func (v CardView) isWide() bool {
	return v.Diff.hasFiles() || v.HasSteps()
}

// MaxUnlanded is how many of [CardView.Unlanded] a page names.
const MaxUnlanded = 30

// maxLinkedCards limits the lists of parents and children, because a card may have any number of children.
const maxLinkedCards = 100

// maxFailureSquares is the highest failure limit that is also drawn as a row of squares.
const maxFailureSquares = 10

// link is the dependency of a child on a parent.
type link struct {
	parent, child task.Ref
}

func parentRefs(h task.History) []task.Ref {
	return wire.ConvertAll(h.Parents, func(p task.Parent) task.Ref { return p.Ref })
}

// describeRepeatedFailures says how many of its last runs failed with the cause for which a card gave up.
// It returns "" unless at least two did.
func describeRepeatedFailures(h task.History) string {
	if h.Block.Kind != task.GaveUp {
		return ""
	}
	repeats := 0
	for _, run := range slices.Backward(h.Runs) {
		if run.Cause != h.Block.Cause {
			break
		}
		repeats++
	}
	if repeats < 2 {
		return ""
	}
	return "The last " + text.Number(repeats) + " failed the same way."
}

// menuActions lists the actions that the menu offers for a card.
// Only the page's main button promotes a card that is in triage, or that needs a higher cost limit.
// A step of a proposed plan has none, because its panel has the one action that it allows.
func menuActions(c task.History) []cardspec.Action {
	if c.IsInProposedPlan() {
		return nil
	}

	var actions []cardspec.Action
	for _, a := range cardspec.Actions {
		isMainButton := a.Verb == task.VerbPromote && (c.Status == task.Triage || c.RaisedCostLimit != 0)
		if a.Button.InMenu && c.CanMove(a.Verb) && !isMainButton {
			actions = append(actions, a)
		}
	}
	return actions
}

// SkipsLanding reports whether an action is to complete a card that should land. Its button must say that the card
// then does not.
func SkipsLanding(verb task.Verb, mode task.LandMode) bool {
	return verb == task.VerbComplete && mode.Lands()
}

func menuLabel(c task.Card, a cardspec.Action) string {
	if SkipsLanding(a.Verb, c.LandMode) {
		return "Complete without landing"
	}
	return a.Button.Label
}

func menuNoteAttrs(a cardspec.Action, note cardspec.Param) templ.Attributes {
	attrs := templ.Attributes{"aria-label": a.Button.Label + ": " + note.Name, "required": note.Required}
	if a.Button.Hint != "" {
		attrs["title"] = a.Button.Hint
	}
	return attrs
}

// menuHint explains an action that has no field, with what it does to other steps.
func menuHint(t task.Task, a cardspec.Action) string {
	switch {
	case a.Verb == task.VerbReopen && t.IsStep():
		return "Run it again, and the steps after it"
	case a.Verb == task.VerbReopen && t.Finished() && t.HasSteps():
		return "Run all of its steps again"
	case a.Verb == task.VerbArchive && t.IsStep() && !t.Finished():
		return "Its card then cannot finish"
	case a.Verb == task.VerbArchive && t.HasSteps() && !t.StepsAreDone():
		return "Take it off the board, with its unfinished steps"
	default:
		return a.Button.Hint
	}
}

// runningWorkers counts the workers that stop if the card is moved: its own, or those of its steps.
func runningWorkers(t task.Task) int {
	if t.Status == task.Running {
		return 1
	}
	return t.Steps.Running
}

// describeStoppedWorkers says which workers an action on a card stops, or returns "" if there are none.
// For a step, runningSteps counts those of its card.
func describeStoppedWorkers(t task.Task, runningSteps int, a cardspec.Action) string {
	switch {
	case a.Verb == task.VerbReopen && t.Finished() && runningSteps > 0:
		return "This stops any later step that is running."
	case runningWorkers(t) == 0 || !a.StopsWorker():
		return ""
	case t.Steps.Running > 0:
		return "This stops " + text.Count(t.Steps.Running, "running step") + "."
	default:
		return "This stops the running worker."
	}
}

// confirmIfStopsWorker asks for confirmation only where work would be lost.
func confirmIfStopsWorker(h task.History, a cardspec.Action) templ.Attributes {
	runningSteps := 0
	if h.Whole != nil {
		runningSteps = h.Whole.Steps.Running
	}
	if stops := describeStoppedWorkers(h.Task, runningSteps, a); stops != "" {
		return withConfirm(stops + " Continue?")
	}
	return nil
}
