package cardspec

import (
	"encoding/json"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/task"
)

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
	TextParam     ParamType = iota // Any text.
	NoteParam                      // The action's main text, which the bulk bar's single note field fills in.
	ProfileParam                   // The name of a profile, or empty for none.
	JSONParam                      // A JSON value, kept as it was written.
	VersionParam                   // A card's version.
	BoolParam                      // A switch, which is off unless it is given.
	DollarsParam                   // A limit on a card's cost.
	TimeParam                      // What [ParseStartTime] reads.
	SidesParam                     // A JSON object that maps the path of each conflict to a [task.Side].
	CommentsParam                  // Comments on lines. They are not in [Args], as their code must be quoted first.
)

// Args holds the parameters that were given, by name.
type Args map[string]string

// check returns an error if a required parameter is missing, or a value does not have its parameter's type.
func (args Args) check(params []Param) error {
	for _, param := range params {
		value, given := args[param.Name]
		var err error
		switch {
		case !given && param.Required && param.Type == ProfileParam:
			err = fault.Field(param.Name, `%s is required: name a profile, or send "" for none`, param.Name)
		case !given && param.Required:
			err = fault.Field(param.Name, "%s must not be empty", param.Name)
		case value != "" && param.Type == BoolParam:
			_, err = input.Bool(param.Name, value)
		case given && param.Type == TimeParam:
			_, err = ParseStartTime(param.Name, value)
		case value != "" && param.Type == DollarsParam:
			_, err = ParseCostLimit(param.Name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isOn returns the value of a [BoolParam], which is false if it was not given.
func (args Args) isOn(name string) bool {
	on, _ := input.Bool(name, args[name]) // check has refused a value that is neither.
	return on
}

// dollars returns the value of a [DollarsParam], which is zero if it was not given.
func (args Args) dollars(name string) task.USD {
	amount, _ := task.ParseUSD(name, args[name]) // check has refused a value that is no amount.
	return amount
}

// sides returns the value of a [SidesParam], which is never nil.
func (args Args) sides(name string) (map[string]task.Side, error) {
	sides := map[string]task.Side{}
	if args[name] == "" {
		return sides, nil
	}
	if err := json.Unmarshal([]byte(args[name]), &sides); err != nil || sides == nil {
		return nil, fault.Field(name, `%s must be a JSON object, such as {"logo.png": "card"}`, name)
	}
	return sides, nil
}
