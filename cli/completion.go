package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/access"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// flagArgNames gives, for each flag that has completions, the argument whose completions it shares.
var flagArgNames = map[string]string{"assignee": "PROFILE", "parent": "ID", "status": "STATUS", "role": "ROLE"}

// addCompletions sets up shell completion for a command and all of its subcommands.
// The name of an argument in the usage line, such as ID or PROFILE, decides what is suggested for it.
func (a *app) addCompletions(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		a.addCompletions(child)
	}
	for flag, argName := range flagArgNames {
		if cmd.Flags().Lookup(flag) == nil {
			continue
		}
		complete := func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return a.completions(cmd, argName)
		}
		// This fails only if the flag does not exist or is registered twice.
		_ = cmd.RegisterFlagCompletionFunc(flag, complete)
	}
	if len(argNames(cmd)) > 0 && cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = a.completeNextArg
	}
}

func (a *app) completeNextArg(cmd *cobra.Command, typed []string, _ string) ([]string, cobra.ShellCompDirective) {
	names := argNames(cmd)
	next := names[min(len(typed), len(names)-1)]
	argName, repeats := strings.CutSuffix(next, "...")
	tooMany := len(typed) >= len(names) && !repeats
	// The argument of a create command is a new name, so the existing ones are of no use.
	if tooMany || cmd.Name() == "create" {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completions(cmd, argName)
}

// completions returns the values that the named argument can take.
func (a *app) completions(cmd *cobra.Command, argName string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	switch argName {
	case "FILE":
		return nil, cobra.ShellCompDirectiveDefault
	case "STATUS":
		choices = wire.ConvertAll(task.Statuses, func(status task.Status) string { return string(status) })
	case "ROLE":
		choices = wire.ConvertAll(access.Roles, func(role access.Role) string { return string(role) })
	case "CAUSE":
		choices = fetchCompletions(cmd.Context(), a, "/attention?limit=500", causeCompletion)
	case "BASE":
		choices = fetchCompletions(cmd.Context(), a, "/bases?limit=500", baseCompletion)
	case "ID", "PARENT", "CHILD":
		path := "/tasks?limit=500"
		if cmd.Name() == string(task.VerbUnblock) {
			path += "&status=blocked"
		}
		choices = fetchCompletions(cmd.Context(), a, path, cardCompletion)
	case "PROFILE":
		choices = fetchCompletions(cmd.Context(), a, "/profiles?limit=500", nameCompletion)
	case "NAME":
		// The parent command, such as token or profiles, is named after the list in the API.
		plural := strings.TrimSuffix(cmd.Parent().Name(), "s") + "s"
		choices = fetchCompletions(cmd.Context(), a, "/"+plural+"?limit=500", nameCompletion)
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// fetchCompletions returns a completion for each item on one page of a list, except where completionOf returns "".
// It does not retry, because a person is waiting at the prompt, and it suggests nothing if the request fails.
func fetchCompletions[T any](ctx context.Context, a *app, path string, completionOf func(T) string) []string {
	withoutRetries := &client.Client{Find: a.client.Find}
	page, err := client.Get[wire.Page[T]](ctx, withoutRetries, path)
	if err != nil {
		return nil
	}
	var choices []string
	for _, item := range page.Items {
		if choice := completionOf(item); choice != "" {
			choices = append(choices, choice)
		}
	}
	return choices
}

func causeCompletion(item wire.Item) string {
	if item.Type != health.Cause {
		return ""
	}
	return cobra.CompletionWithDesc(item.Key, text.SingleLine(item.Title))
}

func baseCompletion(base wire.Base) string {
	return cobra.CompletionWithDesc(string(base.ID), text.SingleLine(base.Branch))
}

func cardCompletion(card wire.Task) string {
	return cobra.CompletionWithDesc(string(card.ID), text.SingleLine(card.Title))
}

// namedResource is the part of a profile, subscription, watchdog or token that completion needs.
type namedResource struct {
	Name string `json:"name"`
}

func nameCompletion(resource namedResource) string {
	return resource.Name
}

// rejectUnknownShells turns a mistyped shell name into a usage error.
// By default cobra prints its help text, which a shell's startup file would then execute.
func rejectUnknownShells(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			// Cobra checks a command's arguments only if the command has a function to run.
			cmd.RunE = showHelp
		}
	}
}
