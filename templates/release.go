package templates

import (
	"slices"

	"andon/internal/cardspec"
	"andon/internal/health"
	"andon/internal/task"
)

// cardOf returns as much of an item's card as the forms that release it need.
func cardOf(item health.Item) task.Card {
	return task.Card{Task: item.Card, RaisedCostLimit: item.RaisedCostLimit, CanStartOver: item.CanStartOver}
}

// releaseLabel is the label of the button that gives a stopped card another run.
func releaseLabel(c task.Card) string {
	raise := "the limit to " + c.RaisedCostLimit.String() + " and continue"
	switch {
	case c.RaisedCostLimit != 0 && c.Block.NeedsAnswer():
		return "Reply, raise " + raise
	case c.RaisedCostLimit != 0:
		return "Raise " + raise
	case c.Status == task.Triage:
		return "Promote"
	case c.Block.NeedsAnswer():
		return "Reply and unblock"
	default:
		return "Unblock"
	}
}

// unblockNotePrompt asks for the note that goes with unblocking a card.
func unblockNotePrompt(block task.BlockInfo) string {
	switch {
	case block.NeedsAnswer():
		return "Your answer"
	case block.IsQuestion():
		return "A comment has answered this. Add to it?"
	case block.Kind == task.CostLimitReached:
		return "A note for its agent (optional)"
	default:
		return whatChangedPrompt
	}
}

// offersStartOver reports whether an action would let the card's agent continue a conversation.
// A card that is landing runs no agent, unless the action sends it back to work.
func offersStartOver(c task.Card, verb task.Verb) bool {
	action, _ := cardspec.FindAction(string(verb)) // An unknown action has no parameters.
	takesFresh := slices.Contains(action.Params, cardspec.FreshParam)
	returnsToWork := verb == task.VerbReopen || verb == task.VerbRequestChanges
	return c.CanStartOver && takesFresh && (returnsToWork || c.Stage != task.StageLand)
}

// whatChangedPrompt is short enough for one line on a phone.
const whatChangedPrompt = "Tell the next worker what changed"

// promotePrompt does not ask what has changed of a card that was created in triage.
func promotePrompt(t task.Task) string {
	if len(t.BlockHistory) == 0 {
		return "A note for its worker (optional)"
	}
	return whatChangedPrompt
}
