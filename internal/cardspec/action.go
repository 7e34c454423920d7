// Package cardspec declares, once, the actions that people take on a card and the settings that they give it.
// The API, the pages, the bulk bar, the CLI and config.yaml are all built from its two tables,
// [Actions] and [Settings]. The rules themselves are in package task.
package cardspec

import (
	"cmp"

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
	Params    []Param
	Button    Button

	// path is the end of the action's URL, if that is not its verb.
	path string
	rule func(Args) task.Action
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

// Param is a value that an action takes.
type Param struct {
	// Name is the parameter's JSON key, its form field, and its flag.
	Name     string
	Type     ParamType
	Help     string
	Required bool
	// Argument is the word that stands for the parameter in the CLI's usage line. If it is empty, the CLI uses a flag.
	Argument string
}

// ParamType says what a parameter holds.
type ParamType int

// The types of parameter.
const (
	TextParam    ParamType = iota // Any text.
	NoteParam                     // The action's main text, which the bulk bar's single note field fills in.
	ProfileParam                  // The name of a profile, or empty for none.
	JSONParam                     // A JSON value, kept as it was written.
	VersionParam                  // A card's version.
)

// Args holds the parameters that were given, by name.
type Args map[string]string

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
		if action.MovesTo == to && from.Allows(action.Verb) {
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

// StopsWorker reports whether the action stops the worker of a running card.
func (a Action) StopsWorker() bool {
	return (a.MovesTo != "" || a.Verb == task.VerbKill) && task.Running.Allows(a.Verb)
}

// Rule returns the rule that carries out the action. Unless seen is [task.AnyVersion],
// the rule refuses a card that has changed since the caller saw that version of it.
func (a Action) Rule(args Args, seen task.Version) task.Action {
	return task.IfVersion(seen, func(c *task.Change) error {
		// If the card's status forbids the action, the rule says so, which is the more useful error.
		if c.Task.Status.Allows(a.Verb) {
			if err := a.checkRequired(args); err != nil {
				return err
			}
		}
		return a.rule(args)(c)
	})
}

func (a Action) checkRequired(args Args) error {
	for _, param := range a.Params {
		if _, given := args[param.Name]; param.Required && !given {
			if param.Type == ProfileParam {
				return fault.Field(param.Name, `%s is required: name a profile, or send "" for none`, param.Name)
			}
			return fault.Field(param.Name, "%s must not be empty", param.Name)
		}
	}
	return nil
}
