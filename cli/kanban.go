package cli

import (
	"github.com/spf13/cobra"
)

// acceptKanban lets `andon kanban VERB` mean `andon VERB`, for scripts written for Hermes.
// The word is taken out of the arguments, so the two cannot drift apart.
func acceptKanban(root *cobra.Command, args []string) *cobra.Command {
	kanban := &cobra.Command{Use: "kanban"}
	root.AddCommand(kanban)
	if found, rest, _ := root.Find(args); found == kanban { // an error comes again when the command runs
		root.SetArgs(rest)
	}
	root.RemoveCommand(kanban)
	return root
}
