package wire

import (
	"encoding/json"

	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/task"
)

// IfVersion is the parameter that every action takes besides its own.
var IfVersion = cardspec.Param{
	Name: "if_version",
	Help: "Refuse the action unless the card still has this version, which changes whenever the card moves.",
}

// ActionRequest is the body of an action on a card. Its keys are the action's parameters, and [IfVersion].
type ActionRequest map[string]json.RawMessage

// Rule returns the rule that carries out the request.
func (r ActionRequest) Rule(action cardspec.Action) (task.Action, error) {
	args := cardspec.Args{}
	for _, param := range action.Params {
		if err := r.read(param, args); err != nil {
			return nil, err
		}
	}
	if err := r.read(IfVersion, args); err != nil {
		return nil, err
	}
	seen, given := args[IfVersion.Name]
	if given && seen == "" {
		// A script whose variable is empty must not lose its guard without noticing.
		return nil, fault.Field(IfVersion.Name, "%s must not be empty", IfVersion.Name)
	}
	return action.Rule(args, task.Version(seen)), nil
}

// read copies a parameter into args, unless it is missing or null.
func (r ActionRequest) read(param cardspec.Param, args cardspec.Args) error {
	data, given := lookUp(r, param.Name)
	if !given || string(data) == "null" {
		return nil
	}
	if param.Type == cardspec.JSONParam {
		args[param.Name] = string(data)
		return nil
	}
	var value string
	if err := json.Unmarshal(data, &value); err != nil {
		return fault.Field(param.Name, "%s must be a string", param.Name)
	}
	args[param.Name] = value
	return nil
}
