package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"andon/internal/task"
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

// acceptPollInterval lets a script for Hermes keep its --interval, which has no effect because events are pushed.
func acceptPollInterval(cmd *cobra.Command) {
	cmd.Flags().Float64("interval", 0, "")
	cmd.Flags().Lookup("interval").Hidden = true
}

// adaptToHermes deals with the ways in which scripts for Hermes call an action differently.
func adaptToHermes(cmd *cobra.Command, verb task.Verb) {
	if verb == task.VerbReclaim {
		acceptFlagAs(cmd, "reason", "note")
	}
	if verb == task.VerbSchedule {
		cmd.PreRunE = checkStartTime
	}
}

// acceptFlagAs lets a flag be typed under the name that it has in Hermes.
func acceptFlagAs(cmd *cobra.Command, hermesName, name string) {
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, typed string) pflag.NormalizedName {
		if typed == hermesName {
			return pflag.NormalizedName(name)
		}
		return pflag.NormalizedName(typed)
	})
}
