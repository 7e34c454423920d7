package wire

import (
	"encoding/json"
	"strings"

	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/task"
)

// IfVersion is the parameter that every change to a card takes besides its own.
var IfVersion = cardspec.Param{
	Name: "if_version",
	Type: cardspec.VersionParam,
	Help: "Do nothing, and fail, unless the card still has this version.",
}

// readVersion parses the value of [IfVersion], which may be a number or a string, and may be missing or null.
func readVersion(value json.RawMessage) (task.Version, error) {
	if value == nil || string(value) == "null" {
		return task.AnyVersion, nil
	}
	return task.ParseVersion(IfVersion.Name, strings.Trim(string(value), `"`))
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
	value, _ := lookUp(r, IfVersion.Name)
	seen, err := readVersion(value)
	if err != nil {
		return nil, err
	}
	return action.Rule(args, seen), nil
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
