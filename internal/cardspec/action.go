// Package cardspec declares, once, the actions that people take on a card and the settings that they give it.
// The API, the pages, the bulk bar, the CLI and config.yaml are all built from its two tables,
// [Actions] and [Settings]. The rules themselves are in package task.
package cardspec

import (
	"cmp"
	"slices"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// Action describes one thing that a person can do to a card.
type Action struct {
	// Verb is the action's name in the CLI. It also decides which statuses allow the action.
	Verb task.Verb
	// Summary is the line that describes the action in --help and in OpenAPI.
	Summary string
	// Done starts the message that confirms the action, as in "Unblocked t_3fa9c2d1".
	Done string
	// MovesTo is the column that the action takes a card to, or empty if it does not move cards.
	// Ready stands for todo as well, because only a card's parents decide between the two.
	MovesTo task.Status
	// ManyCards lets the CLI take several ids. Its JSON output is then an array.
	ManyCards bool
	// MoreCards gives the CLI the flag --ids, for an action whose arguments leave no room for several ids.
	MoreCards bool
	Params    []Param
	// Button is zero if the dashboard does not offer the action among its others.
	Button Button

	// path is the end of the action's URL, if that is not its verb.
	path string
	// doneIn replaces Done for a card that the action has left in one of these statuses.
	doneIn map[task.Status]string
	rule   func(Args) task.Action
	// ruleWithComments takes the place of rule if the action has a [CommentsParam].
	ruleWithComments func(Args, []task.LineComment) task.Action
}

// Button says how the dashboard offers an action.
type Button struct {
	Label string
	// Done replaces [Action.Done] where the label is a different word from the verb.
	Done string
	// Hint explains the action in the menu of a card's page.
	Hint string
	// Prompt is the placeholder of the field in which the action's note is typed. Without one, the menu has no field.
	Prompt string
	// NeedsNote reports whether to ask for a note on this card, although the note is optional on others.
	NeedsNote func(task.Task) bool
	InMenu    bool
	InBulkBar bool
}

// FindAction returns the action that has this verb or this path.
func FindAction(name string) (Action, error) {
	for _, action := range Actions {
		if name == string(action.Verb) || name == action.Path() {
			return action, nil
		}
	}
	return Action{}, fault.New(fault.NotFound, "a card has no action %s", text.Quote(name))
}

// FindMove returns the action that takes a card from its status to another column, if there is one.
func FindMove(from, to task.Status) (Action, bool) {
	if to.Queued() {
		to = task.Ready
	}
	for _, action := range Actions {
		if action.MovesTo == to && action.Button.Label != "" && from.Allows(action.Verb) {
			return action, true
		}
	}
	return Action{}, false
}

// Path is what follows the card's URL in the action's URL, both in the API and on the pages.
func (a Action) Path() string {
	return cmp.Or(a.path, string(a.Verb))
}

// Param returns the action's first parameter of a type, if it has one.
func (a Action) Param(ofType ParamType) (Param, bool) {
	for _, param := range a.Params {
		if param.Type == ofType {
			return param, true
		}
	}
	return Param{}, false
}

// NeedsNote reports whether the dashboard should ask for a note before it applies the action to this card.
func (a Action) NeedsNote(t task.Task) bool {
	note, _ := a.Param(NoteParam)
	return note.Required || (a.Button.NeedsNote != nil && a.Button.NeedsNote(t))
}

// Confirmation returns the words that start the message about a card which the action has left in this status.
// A card that was to be completed may only have been approved, because it has yet to land.
func (a Action) Confirmation(status task.Status) string {
	return cmp.Or(a.doneIn[status], a.Done)
}

// StopsWorker reports whether the action stops the worker of a running card.
func (a Action) StopsWorker() bool {
	return (a.MovesTo != "" || a.Verb == task.VerbKill) && task.Running.Allows(a.Verb)
}

// Rule returns the rule that carries out the action. Unless seen is [task.AnyVersion],
// the rule refuses a card that has changed since the caller saw that version of it.
func (a Action) Rule(args Args, seen task.Version, comments ...task.LineComment) task.Action {
	return task.IfVersion(seen, func(c *task.Change) error {
		// If the card forbids the action, the rule says so, which is the more useful error.
		if c.Task.Allows(a.Verb) {
			if err := args.check(a.Params); err != nil {
				return err
			}
		}
		rule := a.ruleFor(args, comments)
		if slices.Contains(a.Params, FreshParam) {
			rule = task.StartingOver(args.isOn(FreshParam.Name), rule)
		}
		if slices.Contains(a.Params, CostLimitParam) {
			rule = task.WithCostLimit(args.dollars(CostLimitParam.Name), rule)
		}
		return rule(c)
	})
}

func (a Action) ruleFor(args Args, comments []task.LineComment) task.Action {
	if a.ruleWithComments != nil {
		return a.ruleWithComments(args, comments)
	}
	return a.rule(args)
}
