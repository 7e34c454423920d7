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

// tool makes a verb with a flag for each argument.
func (a *app) tool(tool wire.Tool) *cobra.Command {
	arguments := map[string]any{}
	cmd := verb(tool.Verb, tool.Summary, func(ctx context.Context, _ []string) error {
		reply, err := tools.Call(ctx, *a.client, tool, arguments)
		if client.IsTransient(err) {
			a.warn("the %s was not recorded: %v", tool.Verb, err)
			return nil
		} else if err != nil {
			return err
		}
		return a.print(reply, func() { a.sayReply(tool, reply) })
	})
	for _, argument := range tool.Arguments() {
		name := strings.ReplaceAll(argument.Name, "_", "-")
		cmd.Flags().Var(argumentFlag{argument, arguments}, name, argument.Doc)
		if argument.Required {
			require(cmd, name)
		}
	}
	acceptSingulars(cmd.Flags(), "artifacts", "parents")
	return cmd
}

// argumentFlag puts a flag's value among the arguments of a call.
type argumentFlag struct {
	argument wire.Argument
	into     map[string]any
}

func (argumentFlag) String() string { return "" }

// Type is what --help calls the value.
func (f argumentFlag) Type() string {
	return map[wire.ArgumentType]string{wire.String: "text", wire.Integer: "number", wire.Object: "JSON", wire.Strings: "text..."}[f.argument.Type]
}

func (f argumentFlag) Set(s string) (err error) {
	name := f.argument.Name
	switch list, _ := f.into[name].([]string); {
	case f.argument.Type == wire.Integer:
		f.into[name], err = wholeNumber(s)
	case f.argument.Type == wire.Object:
		f.into[name], err = jsonValue(s)
	case name == "parents":
		f.into[name] = append(list, strings.Split(s, ",")...)
	case f.argument.Type == wire.Strings: // a path may hold a comma
		f.into[name] = append(list, s)
	default:
		f.into[name] = s
	}
	return err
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
