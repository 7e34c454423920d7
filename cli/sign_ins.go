package cli

import (
	"github.com/spf13/cobra"

	"andon/internal/wire"
)

func (a *app) signInCommand() *cobra.Command {
	end := newCommand("end ID", "End a sign-in, and stop its open pages",
		a.removeByName(func(id string) string { return "/sign-ins/" + escapeSegment(id) }))
	end.Aliases = []string{"rm"}
	end.ValidArgsFunction = func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		completionOf := func(s wire.SignIn) string { return cobra.CompletionWithDesc(s.ID, s.Name) }
		choices := fetchCompletions(cmd.Context(), a, "/sign-ins?limit=500", completionOf)
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
	return newParentCommand("sign-in", "See which browsers are signed in, and end a sign-in",
		newListCommand(a, "list", "List the browsers that are signed in", "/sign-ins", signInTable),
		end,
	)
}

var signInTable = listTable[wire.SignIn]{
	header: []string{"ID", "NAME", "ROLE", "HOW", "SINCE", "LAST USED", "ENDS", "INVITED BY"},
	row: func(s wire.SignIn) []string {
		name := s.Name
		if s.Yours {
			name += " (you)"
		}
		return []string{
			s.ID, name, orDash(s.Role), string(s.Method),
			relativeTime(s.CreatedAt), relativeTimeOr(s.LastUsedAt, "-"), relativeTime(s.ExpiresAt),
			orDash(s.InvitedBy),
		}
	},
	ifEmpty: "No browser is signed in.",
}
