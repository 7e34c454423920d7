package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/access"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// addCompletions lets the shell offer the server's own ids and names, by what each usage line calls an argument.
func (a *app) addCompletions(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		a.addCompletions(child)
	}
	for flag, word := range map[string]string{"assignee": "PROFILE", "parent": "ID", "status": "STATUS", "role": "ROLE"} {
		if cmd.Flags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
				return a.offer(cmd, word)
			})
		}
	}
	if words := strings.Fields(cmd.Use)[1:]; len(words) > 0 && cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, typed []string, _ string) ([]string, cobra.ShellCompDirective) {
			word, repeats := strings.CutSuffix(words[min(len(typed), len(words)-1)], "...")
			if cmd.Name() == "create" || (len(typed) >= len(words) && !repeats) { // a new name, or one word too many
				word = ""
			}
			return a.offer(cmd, word)
		}
	}
}

func (a *app) offer(cmd *cobra.Command, word string) (choices []string, _ cobra.ShellCompDirective) {
	var path string
	switch word {
	case "FILE":
		return nil, cobra.ShellCompDirectiveDefault
	case "STATUS":
		choices = wire.List(task.Statuses, func(s task.Status) string { return string(s) })
	case "ROLE":
		choices = []string{string(access.Viewer), string(access.Emitter), string(access.Operator)}
	case "CAUSE":
		path = "/attention?limit=500"
	case "ID", "PARENT", "CHILD":
		path = "/tasks?limit=500"
		if cmd.Name() == string(task.VerbUnblock) {
			path += "&status=blocked"
		}
	case "PROFILE":
		path = "/profiles?limit=500"
	case "NAME":
		path = "/" + strings.TrimSuffix(cmd.Parent().Name(), "s") + "s?limit=500"
	}
	if path != "" {
		impatient := client.Client{Find: a.client.Find}
		page, _ := client.Get[wire.Page[struct{ ID, Name, Key, Type, Title string }]](cmd.Context(), &impatient, path) // with no server, nothing is offered
		for _, item := range page.Items {
			if word != "CAUSE" || item.Type == string(health.Cause) {
				choices = append(choices, cobra.CompletionWithDesc(item.ID+item.Name+item.Key, text.Line(item.Title)))
			}
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// refuseUnknownShells makes a mistyped shell a usage error. Left alone, cobra prints help, which a start-up file would then run.
func refuseUnknownShells(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.RunE = showHelp
		}
	}
}
