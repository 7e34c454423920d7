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
func menuActions(c task.Card) []cardspec.Action {
	var actions []cardspec.Action
	for _, a := range cardspec.Actions {
		isMainButton := a.Verb == task.VerbPromote && (c.Status == task.Triage || c.RaisedCostLimit != 0)
		if a.Button.InMenu && c.Allows(a.Verb) && !isMainButton {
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

// confirmIfStopsWorker asks for confirmation only where work would be lost.
func confirmIfStopsWorker(s task.Status, a cardspec.Action) templ.Attributes {
	if s != task.Running || !a.StopsWorker() {
		return nil
	}
	return withConfirm("This stops the running worker. Continue?")
}
