package cli

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) profilesCommand() *cobra.Command {
	cmd := newCommand("profiles", "List profiles, or pause or resume one", a.listProfiles)
	cmd.Aliases = []string{"assignees"}
	// This reports a mistyped subcommand as an unknown command, and not as an extra argument.
	cmd.Args = cobra.NoArgs
	cmd.AddCommand(
		a.profileActionCommand("pause", "Stop starting a profile's cards"),
		a.profileActionCommand("resume", "End a profile's pause, halt or hold"),
	)
	return cmd
}

func (a *app) listProfiles(ctx context.Context, _ []string) error {
	profiles, err := client.List[wire.Profile](ctx, a.client, "/profiles", nil)
	if err != nil {
		return err
	}
	return a.printResult(profiles, func() {
		profileTable.print(a, profiles)
		// The problem is the machine's, so it is the same for every profile that has it.
		if i := slices.IndexFunc(profiles, func(p wire.Profile) bool { return p.SandboxProblem != nil }); i >= 0 {
			a.printLine("\nThis machine cannot run the sandbox: %s", *profiles[i].SandboxProblem)
		}
	})
}

var profileTable = listTable[wire.Profile]{
	header: []string{"NAME", "STATE", "RUNNING", "READY", "SANDBOX", "NOTE"},
	row: func(p wire.Profile) []string {
		return []string{
			p.Name, string(p.State), strconv.Itoa(p.Running), strconv.Itoa(p.Ready), sandboxLabel(p), profileNote(p),
		}
	},
	ifEmpty: "config.yaml has no profiles.",
}

// sandboxLabel says whether a profile's runs are confined, which its setting alone does not under auto.
func sandboxLabel(p wire.Profile) string {
	switch {
	case p.Sandbox != task.SandboxAuto:
		return string(p.Sandbox)
	case p.SandboxProblem != nil:
		return "auto (not confined)"
	default:
		return "auto (confined)"
	}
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
