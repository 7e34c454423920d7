package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"andon/internal/cardspec"
	"andon/internal/input"
	"andon/internal/wire"
)

func addParamFlag(cmd *cobra.Command, flag paramValue) {
	name := strings.ReplaceAll(flag.param.Name, "_", "-")
	set := func(value json.RawMessage) { flag.request[flag.param.Name] = value }
	switch flag.param.Type {
	case cardspec.CommentsParam:
		addCommentFlag(cmd, set)
	case cardspec.SidesParam:
		addKeepFlags(cmd, set)
	case cardspec.BoolParam:
		cmd.Flags().BoolFunc(name, flag.param.Help, flag.Set)
	default:
		cmd.Flags().Var(flag, name, flag.param.Help)
	}
	if flag.param.Required {
		requireFlags(cmd, name)
	}
}

// addVersionFlag adds --if-version, which sets its key in the body of a request.
func addVersionFlag(cmd *cobra.Command, body map[string]json.RawMessage) {
	addParamFlag(cmd, paramValue{wire.IfVersion, body})
}

// paramValue is a flag or an argument that fills in one parameter of a request.
type paramValue struct {
	param   cardspec.Param
	request wire.ActionRequest
}

func (v paramValue) Set(s string) error {
	value, err := v.encode(s)
	if err != nil {
		return err
	}
	v.request[v.param.Name] = value
	return nil
}

func (v paramValue) encode(s string) (json.RawMessage, error) {
	switch {
	case v.param.Type == cardspec.JSONParam:
		return parseJSON(s)
	case v.param.Type == cardspec.BoolParam:
		on, err := input.Bool("the value", s)
		if err != nil {
			return nil, err
		}
		return json.Marshal(on)
	case v.param.Type == cardspec.DollarsParam:
		limit, err := cardspec.ParseCostLimit("the value", s)
		if err != nil {
			return nil, err
		}
		return json.Marshal(limit)
	case v.param.Type == cardspec.TimeParam:
		at, err := cardspec.ParseStartTime("the value", s)
		if err != nil {
			return nil, err
		}
		if at.IsZero() {
			return json.Marshal(s)
		}
		return json.Marshal(at.Unix()) // The server may be in another zone.
	case v.param.Type == cardspec.ProfileParam && isNone(s):
		return json.Marshal("")
	default:
		return json.Marshal(s)
	}
}

// Type is what --help calls the value.
func (v paramValue) Type() string {
	switch v.param.Type {
	case cardspec.JSONParam:
		return "JSON"
	case cardspec.VersionParam:
		return "number"
	case cardspec.DollarsParam:
		return "dollars"
	case cardspec.TimeParam:
		return "time"
	default:
		return "text"
	}
}

// String is the default that --help shows, and there is none.
func (paramValue) String() string { return "" }
