package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/cli/tools"
	"andon/internal/task"
	"andon/internal/wire"
)

func (a *app) workerCommand() *cobra.Command {
	subcommands := wire.ConvertAll(wire.Tools, a.toolCommand)
	return newParentCommand("worker", "Report on the card that this process is running", subcommands...)
}

// toolArguments is the JSON object that a tool is called with.
type toolArguments = map[string]any

// toolCommand creates the command for one of a worker's tools, with a flag for each of the tool's arguments.
func (a *app) toolCommand(tool wire.Tool) *cobra.Command {
	if tool == wire.PlanTool {
		return a.planCommand()
	}
	arguments := toolArguments{}
	cmd := newCommand(tool.Verb, tool.Summary, func(ctx context.Context, _ []string) error {
		reply, err := tools.Call(ctx, *a.client, tool, arguments)
		if client.IsTransient(err) {
			// Only a heartbeat gives up on an unreachable server, and a lost heartbeat must not fail the script.
			a.warn("the %s was not recorded: %v", tool.Verb, err)
			return nil
		}
		if err != nil {
			return err
		}
		return a.printResult(reply, func() { a.printToolReply(tool, reply) })
	})
	cmd.Hidden = isHidden(tool)
	for _, argument := range tool.Arguments() {
		if argument.Fields != nil {
			addCommentFlag(cmd, func(comments json.RawMessage) { arguments[argument.Name] = comments })
			continue
		}
		name := strings.ReplaceAll(argument.Name, "_", "-")
		cmd.Flags().Var(argumentFlag{argument, arguments}, name, argument.Doc)
		if argument.Required {
			requireFlags(cmd, name)
		}
	}
	acceptSingularFlags(cmd.Flags(), "artifacts", "parents")
	return cmd
}

// isHidden reports whether --help leaves a tool out. Outside a run, it lists them all.
func isHidden(tool wire.Tool) bool {
	return tools.Stage() != "" && !slices.Contains(tools.Offered(), tool)
}

// planCommand takes the steps from a file, because they are too many values for flags.
func (a *app) planCommand() *cobra.Command {
	var file, summary string
	tool := wire.PlanTool
	cmd := newCommand(tool.Verb, tool.Summary, func(ctx context.Context, _ []string) error {
		plan, err := readPlanFile(file)
		if err != nil {
			// The server refuses a plan with no steps, and warns of that on the card if the script carries on.
			_, _ = tools.Call(ctx, *a.client, tool, wire.WorkerPlan{Summary: err.Error(), Steps: wire.Steps{}})
			return err
		}
		plan.Summary = cmp.Or(summary, plan.Summary)
		reply, err := tools.Call(ctx, *a.client, tool, plan)
		if err != nil {
			return err
		}
		return a.printResult(reply, func() { a.printToolReply(tool, reply) })
	})
	cmd.Hidden = isHidden(tool)
	cmd.Flags().StringVar(&file, "file", "", "read the steps from a YAML `file`, or from stdin with -")
	cmd.Flags().StringVar(&summary, "summary", "", "the approach, as `text`; each step's worker reads it")
	requireFlags(cmd, "file")
	return cmd
}

// printToolReply prints the context for show, and the new card's id for create.
// New comments go to stderr, unless the last line of the script's output is to become its summary.
func (a *app) printToolReply(tool wire.Tool, reply json.RawMessage) {
	if comments := tools.NewComments(reply); comments != "" && tool != wire.ShowTool && tools.NeedsVerdict() {
		a.warn("%s", comments)
	}
	var fields struct {
		ID      task.ID `json:"id"`
		Context string  `json:"worker_context"`
	}
	if err := json.Unmarshal(reply, &fields); err != nil {
		return
	}
	switch tool {
	case wire.ShowTool:
		a.printLine("%s", fields.Context)
	case wire.CreateTool:
		a.printLine("%s", fields.ID)
	}
}

// argumentFlag is a flag that fills in one argument of a tool call.
type argumentFlag struct {
	argument wire.Argument
	values   toolArguments
}

func (f argumentFlag) Set(s string) error {
	value, err := f.parse(s)
	if err != nil {
		return err
	}
	f.values[f.argument.Name] = value
	return nil
}

// parse returns the argument's new value. A flag for a list may be repeated, and each use adds to the list.
func (f argumentFlag) parse(s string) (any, error) {
	switch f.argument.Type {
	case wire.Integer:
		return parseInt[int](s)
	case wire.Object:
		return parseJSON(s)
	case wire.Array:
		list, _ := f.values[f.argument.Name].([]string)
		// Only ids are split at commas, because the path of an artifact may contain one.
		if f.argument.Name == "parents" {
			return append(list, strings.Split(s, ",")...), nil
		}
		return append(list, s), nil
	default:
		return s, nil
	}
}

// Type is what --help calls the value.
func (f argumentFlag) Type() string {
	switch f.argument.Type {
	case wire.Integer:
		return "number"
	case wire.Object:
		return "JSON"
	case wire.Array:
		return "text..."
	default:
		return "text"
	}
}

// String is the default that --help shows, and there is none.
func (argumentFlag) String() string { return "" }
