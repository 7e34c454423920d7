package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) profilesCommand() *cobra.Command {
	cmd := newListCommand(a, "profiles", "List profiles, or pause or resume one", "/profiles", profileTable)
	cmd.Aliases = []string{"assignees"}
	// This reports a mistyped subcommand as an unknown command, and not as an extra argument.
	cmd.Args = cobra.NoArgs
	cmd.AddCommand(
		a.profileActionCommand("pause", "Stop starting a profile's cards"),
		a.profileActionCommand("resume", "End a profile's pause, halt or hold"),
	)
	return cmd
}

var profileTable = listTable[wire.Profile]{
	header: []string{"NAME", "STATE", "RUNNING", "READY", "NOTE"},
	row: func(p wire.Profile) []string {
		return []string{p.Name, string(p.State), strconv.Itoa(p.Running), strconv.Itoa(p.Ready), profileNote(p)}
	},
	ifEmpty: "config.yaml has no profiles.",
}

func profileNote(p wire.Profile) string {
	note := wire.OrZero(p.Reason)
	if p.Until != nil {
		note += "; the hold ends " + relativeTime(*p.Until)
	}
	if p.Error != nil {
		note += " (" + text.Truncate(*p.Error, 120) + ")"
	}
	return note
}

func (a *app) profileActionCommand(action, summary string) *cobra.Command {
	return newCommand(action+" NAME", summary, func(ctx context.Context, args []string) error {
		p, err := client.Post[wire.Profile](ctx, a.client, "/profiles/"+escapeSegment(args[0])+"/"+action, nil)
		if err != nil {
			return err
		}
		return a.printResult(p, func() {
			a.printLine("%s is %s (%d running, %d ready)", p.Name, p.State, p.Running, p.Ready)
		})
	})
}
