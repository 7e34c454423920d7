package cli

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/cli/tools"
	"andon/internal/task"
	"andon/internal/wire"
)

func (a *app) worker() *cobra.Command {
	return group("worker", "Report on the card that this process is running", wire.List(wire.Tools, a.tool)...)
}

func (a *app) mcp() *cobra.Command {
	return verb("mcp", "Serve the worker's tools over MCP, on stdin and stdout", func(ctx context.Context, _ []string) error {
		return untilInterrupted(tools.Serve(ctx, *a.client, version()))
	})
}

// valueHints say in --help what a flag takes.
var valueHints = map[wire.ArgumentType]string{
	wire.String: " (`text`)", wire.Integer: " (a `number`)", wire.Object: " (`JSON`)", wire.Strings: " (`text`; may be repeated)",
}

// tool makes a verb with a flag for each argument.
func (a *app) tool(tool wire.Tool) *cobra.Command {
	arguments := map[string]any{}
	cmd := verb(tool.Verb, tool.Summary, func(ctx context.Context, _ []string) error {
		reply, err := tools.Call(ctx, *a.client, tool, arguments)
		if client.Passing(err) {
			a.warn("the %s was not recorded: %v", tool.Verb, err)
			return nil
		} else if err != nil {
			return err
		}
		return a.print(reply, func() { a.sayReply(tool, reply) })
	})
	for _, argument := range tool.Arguments() {
		name := strings.ReplaceAll(argument.Name, "_", "-")
		cmd.Flags().Func(name, argument.Doc+valueHints[argument.Type], func(s string) (err error) {
			arguments[argument.Name], err = readArgument(argument, arguments[argument.Name], s)
			return err
		})
		if argument.Required {
			require(cmd, name)
		}
	}
	acceptSingulars(cmd.Flags(), "artifacts", "parents")
	return cmd
}

func readArgument(argument wire.Argument, soFar any, s string) (any, error) {
	switch list, _ := soFar.([]string); {
	case argument.Type == wire.Integer:
		return wholeNumber(s)
	case argument.Type == wire.Object:
		return jsonValue(s)
	case argument.Name == "parents":
		return append(list, strings.Split(s, ",")...), nil
	case argument.Type == wire.Strings: // a path may hold a comma
		return append(list, s), nil
	default:
		return s, nil
	}
}

// sayReply is silent for most tools, because a script's last line becomes its summary.
func (a *app) sayReply(tool wire.Tool, reply json.RawMessage) {
	var wanted struct {
		ID      task.ID `json:"id"`
		Context string  `json:"worker_context"`
	}
	if (tool == wire.ShowTool || tool == wire.CreateTool) && json.Unmarshal(reply, &wanted) == nil {
		a.say("%s%s", wanted.ID, wanted.Context)
	}
}
