package templates

import (
	"slices"

	"github.com/a-h/templ"

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// maxLinkedCards limits the lists of parents and children, because a card may have any number of children.
const maxLinkedCards = 100

// maxBudgetSquares is the highest failure limit that is also drawn as a row of squares.
const maxBudgetSquares = 10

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

// menuActions lists the actions that the menu offers for a card with this status.
func menuActions(status task.Status) []cardspec.Action {
	var actions []cardspec.Action
	for _, a := range cardspec.Actions {
		isMainButton := status == task.Triage && a.Verb == task.VerbPromote
		if a.Button.InMenu && status.Allows(a.Verb) && !isMainButton {
			actions = append(actions, a)
		}
	}
	return actions
}

// confirmIfStopsWorker asks for confirmation only where work would be lost.
func confirmIfStopsWorker(s task.Status, a cardspec.Action) templ.Attributes {
	if s != task.Running || !a.StopsWorker() {
		return nil
	}
	return withConfirm("This stops the running worker. Continue?")
}
