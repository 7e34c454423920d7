package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/access"
	"andon/internal/wire"
)

func (a *app) accessCommands() []*cobra.Command {
	return []*cobra.Command{a.tokenCommand()}
}

func (a *app) tokenCommand() *cobra.Command {
	revoke := newCommand("revoke NAME", "Revoke a token, and end its sign-ins and its open streams",
		a.removeByName(tokenPath))
	revoke.Aliases = []string{"rm"}
	return newParentCommand("token", "Manage the access tokens of other people and programs",
		a.createTokenCommand(),
		newListCommand(a, "list", "List tokens", "/tokens", tokenTable),
		revoke,
	)
}

func (a *app) createTokenCommand() *cobra.Command {
	var role access.Role
	run := func(ctx context.Context, args []string) error {
		request := wire.NewToken{Name: args[0], Role: string(role)}
		token, err := client.Post[wire.Token](ctx, a.client, "/tokens", request)
		if err != nil {
			return err
		}
		return a.printResult(token, func() {
			// This line goes to stderr, so that a script can capture the token alone from stdout.
			fmt.Fprintf(a.errOut, "The %s token %s is shown only now:\n", token.Role, token.Name)
			a.printLine("%s", token.Token)
		})
	}
	cmd := newCommand("create NAME", "Create a token, which is shown only once", run)
	cmd.Flags().Func("role", "the `role`: a viewer reads, an emitter appends events, an operator does everything",
		parseInto(&role, access.ParseRole))
	requireFlags(cmd, "role")
	return cmd
}

var tokenTable = listTable[wire.Token]{
	header: []string{"NAME", "ROLE", "CREATED"},
	row: func(token wire.Token) []string {
		return []string{token.Name, string(token.Role), relativeTime(token.CreatedAt)}
	},
	ifEmpty: "No tokens.",
}
