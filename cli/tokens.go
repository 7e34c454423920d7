package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/access"
	"andon/internal/wire"
)

func (a *app) token() *cobra.Command {
	revoke := a.remove("token", tokenPath)
	revoke.Use, revoke.Short, revoke.Aliases = "revoke NAME", "End a token, with its sign-ins and its open streams", []string{"rm"}
	return group("token", "Let other people and programs in", a.createToken(), a.listTokens(), revoke)
}

func (a *app) createToken() *cobra.Command {
	var role access.Role
	cmd := verb("create NAME", "Make a token, which is shown only once", func(ctx context.Context, args []string) error {
		token, err := client.Post[wire.Token](ctx, a.client, "/tokens", wire.NewToken{Name: args[0], Role: string(role)})
		if err != nil {
			return err
		}
		return a.print(token, func() {
			fmt.Fprintf(a.errOut, "The %s token %s is shown only now:\n", token.Role, token.Name) // so that stdout has only the token
			a.say("%s", token.Token)
		})
	})
	cmd.Flags().Func("role", "the `role`: a viewer reads, an emitter appends events, an operator does everything", parsed(&role, access.ParseRole))
	return require(cmd, "role")
}

func (a *app) listTokens() *cobra.Command {
	return listing(a, "list", "List tokens", "/tokens",
		"No tokens.", "NAME\tROLE\tCREATED", func(t wire.Token) []string {
			return []string{t.Name, string(t.Role), relative(t.CreatedAt)}
		})
}
