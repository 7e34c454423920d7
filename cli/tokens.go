package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/access"
	"andon/internal/wire"
)

func (a *app) accessCommands() []*cobra.Command {
	return []*cobra.Command{a.invitationCommand(), a.signInCommand(), a.tokenCommand()}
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
	var lifetime *float64
	run := func(ctx context.Context, args []string) error {
		request := wire.NewToken{Name: args[0], Role: string(role), ExpiresInSeconds: lifetime}
		token, err := client.Post[wire.Token](ctx, a.client, "/tokens", request)
		if err != nil {
			return err
		}
		return a.printResult(token, func() {
			var expiry string
			if token.ExpiresAt != nil {
				expiry = " works until " + localTime(*token.ExpiresAt) + ", and"
			}
			// This line goes to stderr, so that a script can capture the token alone from stdout.
			fmt.Fprintf(a.errOut, "The %s token %s%s is shown only now:\n", token.Role, token.Name, expiry)
			a.printLine("%s", token.Token)
		})
	}
	cmd := newCommand("create NAME", "Create a token, which is shown only once", run)
	cmd.Flags().Func("role", "the `role`: a viewer reads, an emitter appends events, "+
		"a responder deals with what needs a person, an operator does everything", parseInto(&role, access.ParseRole))
	cmd.Flags().Func("expires", "how long the token works, as a `time` such as 30d (default for ever)",
		parseInto(&lifetime, parseLifetime))
	requireFlags(cmd, "role")
	return cmd
}

// parseLifetime returns a duration as the seconds that the API takes.
func parseLifetime(s string) (*float64, error) {
	d, err := parseDuration(s)
	return new(d.Seconds()), err
}

func relativeTimeOr(t *wire.Unix, ifNull string) string {
	if t == nil {
		return ifNull
	}
	return relativeTime(*t)
}

var tokenTable = listTable[wire.Token]{
	header: []string{"NAME", "ROLE", "CREATED", "LAST USED", "EXPIRES", "CREATED BY"},
	row: func(token wire.Token) []string {
		expires := relativeTimeOr(token.ExpiresAt, "never")
		if token.ExpiresAt != nil && token.ExpiresAt.Time().Before(time.Now()) {
			expires = "expired " + expires
		}
		lastUse := relativeTimeOr(token.LastUsedAt, "-")
		return []string{
			token.Name, string(token.Role), relativeTime(token.CreatedAt), lastUse, expires, orDash(token.CreatedBy),
		}
	},
	ifEmpty: "No tokens.",
}
