package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) profiles() *cobra.Command {
	cmd := listing(a, "profiles", "List profiles, or pause or resume one", "/profiles",
		"config.yaml has no profiles.", "NAME\tSTATE\tRUNNING\tREADY\tNOTE", func(p wire.Profile) []string {
			return []string{p.Name, string(p.State), strconv.Itoa(p.Running), strconv.Itoa(p.Ready), profileNote(p)}
		})
	cmd.Aliases, cmd.Args = []string{"assignees"}, cobra.NoArgs
	cmd.AddCommand(a.profileAction("pause", "Start no more of a profile's cards"), a.profileAction("resume", "End a profile's pause, halt or hold"))
	return cmd
}

func profileNote(p wire.Profile) string {
	note := wire.OrZero(p.Reason)
	if p.Until != nil {
		note += "; the hold ends " + relative(*p.Until)
	}
	if p.Error != nil {
		note += " (" + text.Truncate(*p.Error, 120) + ")"
	}
	return note
}

func (a *app) profileAction(action, short string) *cobra.Command {
	return verb(action+" NAME", short, func(ctx context.Context, args []string) error {
		p, err := client.Post[wire.Profile](ctx, a.client, "/profiles/"+segment(args[0])+"/"+action, nil)
		if err != nil {
			return err
		}
		return a.print(p, func() { a.say("%s is %s (%d running, %d ready)", p.Name, p.State, p.Running, p.Ready) })
	})
}
