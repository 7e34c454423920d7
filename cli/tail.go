package cli

import (
	"context"
	"net/url"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) tailCommand() *cobra.Command {
	cmd := newCommand("tail ID", "Print a card's events, and follow new ones", a.runTail)
	acceptPollInterval(cmd)
	return cmd
}

func (a *app) runTail(ctx context.Context, args []string) error {
	// Fetching the card first reports an unknown id, and gives the id in the form that events have.
	details, err := client.Get[wire.Show](ctx, a.client, taskPath(args[0]))
	if err != nil {
		return err
	}
	query := url.Values{"task_id": {string(details.Task.ID)}, "after": {"0"}}
	return a.followEvents(ctx, query, cardIDPrefix)
}
