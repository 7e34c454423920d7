package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) basesCommand() *cobra.Command {
	const summary = "List the base branches in which cards cannot land, or retry one"
	cmd := newListCommand(a, "bases", summary, "/bases", baseTable)
	// This reports a mistyped subcommand as an unknown command, and not as an extra argument.
	cmd.Args = cobra.NoArgs
	cmd.AddCommand(newCommand("retry BASE", "Let the cards that wait for a base try to land again", a.retryBase))
	return cmd
}

var baseTable = listTable[wire.Base]{
	header: []string{"ID", "BRANCH", "REPOSITORY", "WAITING", "SINCE", "TROUBLE"},
	row: func(b wire.Base) []string {
		waiting := strconv.Itoa(b.Waiting)
		return []string{string(b.ID), b.Branch, b.Repository, waiting, relativeTime(b.Since), b.Detail}
	},
	ifEmpty: "No base keeps cards from landing.",
}

func (a *app) retryBase(ctx context.Context, args []string) error {
	base, err := client.Post[wire.Base](ctx, a.client, "/bases/"+escapeSegment(args[0])+"/retry", nil)
	if err != nil {
		return err
	}
	return a.printResult(base, func() {
		a.printLine("%s will try to land in %s again.", text.Count(base.Waiting, "card"), base.Branch)
	})
}
