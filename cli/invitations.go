package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/access"
	"andon/internal/wire"
)

func (a *app) invitationCommand() *cobra.Command {
	withdraw := newCommand("withdraw NAME", "Withdraw an invitation that has not been used",
		a.removeByName(func(name string) string { return "/invitations/" + escapeSegment(name) }))
	withdraw.Aliases = []string{"rm"}
	return newParentCommand("invitation", "Manage the links that sign colleagues in, with no token to paste",
		a.createInvitationCommand(),
		newListCommand(a, "list", "List the invitations that can still be used", "/invitations", invitationTable),
		withdraw,
	)
}

func (a *app) createInvitationCommand() *cobra.Command {
	var role access.Role
	var request wire.NewInvitation
	run := func(ctx context.Context, args []string) error {
		request.Name = args[0]
		request.Role = string(role)
		invitation, err := client.Post[wire.Invitation](ctx, a.client, "/invitations", request)
		if err != nil {
			return err
		}
		return a.printResult(invitation, func() {
			// This line goes to stderr, so that a script can capture the link alone from stdout.
			fmt.Fprintf(a.errOut, "This link signs %s in with the role %s, once, until %s. It is shown only now:\n",
				invitation.Name, invitation.Role, localTime(invitation.ExpiresAt))
			a.printLine("%s", invitation.URL)
		})
	}
	cmd := newCommand("create NAME", "Create a link that signs a colleague in under this name, once", run)
	cmd.Flags().Func("role", "the `role`: viewer, responder or operator", parseInto(&role, access.ParseSignInRole))
	cmd.Flags().Func("expires", "how long the link works, as a `time` such as 2h (default 7d)",
		parseInto(&request.ExpiresInSeconds, parseLifetime))
	cmd.Flags().BoolVar(&request.Again, "again", false,
		"this is the person who was invited under this name before; their unused link stops working")
	requireFlags(cmd, "role")
	return cmd
}

var invitationTable = listTable[wire.Invitation]{
	header: []string{"NAME", "ROLE", "INVITED BY", "EXPIRES"},
	row: func(i wire.Invitation) []string {
		return []string{i.Name, string(i.Role), i.InvitedBy, relativeTime(i.ExpiresAt)}
	},
	ifEmpty: "No invitations.",
}
