package cli

import (
	"github.com/spf13/cobra"
)

// stripKanbanPrefix lets `andon kanban VERB` mean `andon VERB`, for scripts that were written for Hermes.
// It removes the word from the arguments, so both forms run the very same command.
func stripKanbanPrefix(root *cobra.Command, args []string) {
	// A temporary command lets cobra find the word, even after flags such as --home DIR.
	kanban := &cobra.Command{Use: "kanban"}
	root.AddCommand(kanban)
	defer root.RemoveCommand(kanban)

	// An error can be ignored here, because cobra reports it again when it executes the command.
	found, rest, _ := root.Find(args)
	if found == kanban {
		root.SetArgs(rest)
	}
}
