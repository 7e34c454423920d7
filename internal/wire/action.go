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

// ActionInput is what an [ActionRequest] holds.
type ActionInput struct {
	Args     cardspec.Args
	Comments []LineComment
	Seen     task.Version
}

// Parse reads the parameters of an action, and skips those that are missing or null.
func (r ActionRequest) Parse(action cardspec.Action) (ActionInput, error) {
	input := ActionInput{Args: cardspec.Args{}}
	for _, param := range action.Params {
		data, given := lookUp(r, param.Name)
		if !given || string(data) == "null" {
			continue
		}
		if err := input.read(param, data); err != nil {
			return ActionInput{}, err
		}
	}
	version, _ := lookUp(r, IfVersion.Name)
	var err error
	input.Seen, err = readVersion(version)
	return input, err
}

func (in *ActionInput) read(param cardspec.Param, data json.RawMessage) error {
	switch param.Type {
	case cardspec.JSONParam, cardspec.SidesParam, cardspec.BoolParam, cardspec.DollarsParam:
		in.Args[param.Name] = string(data)
	case cardspec.TimeParam:
		in.Args[param.Name] = strings.Trim(string(data), `"`) // It may be a JSON number or a JSON string.
	case cardspec.CommentsParam:
		if err := json.Unmarshal(data, &in.Comments); err != nil {
			return fault.Field(param.Name, "%s must be a list of {path, line, body}, with whole numbers", param.Name)
		}
	default:
		var value string
		if err := json.Unmarshal(data, &value); err != nil {
			return fault.Field(param.Name, "%s must be a string", param.Name)
		}
		in.Args[param.Name] = value
	}
	return nil
}
