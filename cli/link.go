package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) linkCommand() *cobra.Command {
	return a.linkingCommand("link", "Make a card wait until another is done", http.MethodPost, "Linked")
}

func (a *app) unlinkCommand() *cobra.Command {
	return a.linkingCommand("unlink", "Remove a card's dependency on a parent", http.MethodDelete, "Unlinked")
}

func (a *app) linkingCommand(verb, summary, method, done string) *cobra.Command {
	flags := wire.ActionRequest{}
	cmd := newCommand(verb+" PARENT CHILD", summary, func(ctx context.Context, args []string) error {
		link := wire.Link{ParentID: args[0], ChildID: args[1], IfVersion: flags[wire.IfVersion.Name]}
		return a.changeCard(ctx, done, client.Request{Method: method, Path: "/links", Body: link})
	})
	addVersionFlag(cmd, flags)
	return cmd
}
