package cardspec

import (
	"slices"

	"andon/internal/fault"
	"andon/internal/task"
)

// responses lists the verbs that are a comment, or a button on Attention or in a review.
var responses = []task.Verb{
	task.VerbComment, task.VerbUnblock, task.VerbPromote, task.VerbResolve, task.VerbKill,
	task.VerbApprove, task.VerbRequestChanges, task.VerbArchive, task.VerbReopen,
}

// IsResponse reports whether a responder may take the action on any card at all.
func (a Action) IsResponse() bool {
	return slices.Contains(responses, a.Verb)
}

// IsUnlinkResponse reports whether a responder may unlink the children of this card. The links of a step are a plan's.
func IsUnlinkResponse(parent task.Task) bool {
	return parent.Abandoned() && !parent.IsStep()
}

// Holdup is what a card keeps from going on, where its own status does not show that.
type Holdup struct {
	// Children is true if the card was archived unfinished, and other cards wait for it.
	Children bool
	// Schedule is true if its schedule has stalled, because the card has not finished.
	Schedule bool
}

// AsResponse refuses a use of the action that no button on Attention or in a review offers, and otherwise applies rule.
func (a Action) AsResponse(args Args, holdup Holdup, rule task.Action) task.Action {
	return func(c *task.Change) error {
		if deed := a.exceedsResponse(args, holdup, c); deed != "" {
			return fault.New(fault.Forbidden, "only an operator may %s", deed)
		}
		return rule(c)
	}
}

// exceedsResponse names what the action would do that a responder may not, or returns "".
func (a Action) exceedsResponse(args Args, holdup Holdup, c *task.Change) string {
	card := c.Task
	costLimit := args.dollars(CostLimitParam.Name)
	approvesWork := a.Verb == task.VerbApprove && card.Status == task.Review && !card.Steps.Proposed
	switch {
	case !a.IsResponse():
		return string(a.Verb) + " a card"
	case args.isOn("land") && !c.Policy.LandModeOf(card).Lands():
		return "land a card whose profile has land: none"
	case approvesWork && c.Policy.LandsOnRequest(card):
		return "approve this card, as it then lands although its profile has land: none"
	case a.Verb == task.VerbRequestChanges && card.Status != task.Review && card.Allows(a.Verb):
		return "request changes to a card that is not in review"
	case costLimit != 0 && costLimit != c.Policy.RaisedLimitFor(card):
		return "give a card another cost limit than the one that its button offers"
	case a.Verb == task.VerbArchive && !holdup.Schedule && card.Status != task.Triage:
		return "archive a card, unless it is in triage or holds up its schedule"
	case a.Verb == task.VerbReopen && !holdup.Children:
		return "reopen a card, unless it was archived unfinished and others wait for it"
	default:
		return ""
	}
}
