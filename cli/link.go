package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) linkCommand() *cobra.Command {
	run := a.changeLink(http.MethodPost, "Linked")
	return newCommand("link PARENT CHILD", "Make a card wait until another is done", run)
}

func (a *app) unlinkCommand() *cobra.Command {
	run := a.changeLink(http.MethodDelete, "Unlinked")
	return newCommand("unlink PARENT CHILD", "Remove a card's dependency on a parent", run)
}

func (a *app) changeLink(method, done string) runFunc {
	return func(ctx context.Context, args []string) error {
		link := wire.Link{ParentID: args[0], ChildID: args[1]}
		return a.changeCard(ctx, done, client.Request{Method: method, Path: "/links", Body: link})
	}
}
