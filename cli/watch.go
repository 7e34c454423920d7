package cli

import (
	"context"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"andon/internal/stream"
)

func (a *app) watchCommand() *cobra.Command {
	var kinds []string
	var assignee, tenant string
	cmd := newCommand("watch", "Follow the events of every card", func(ctx context.Context, _ []string) error {
		kindList := strings.Join(kinds, ",")
		kindList = strings.ToLower(strings.ReplaceAll(kindList, " ", ""))
		query := url.Values{"stream": {stream.Board}, "kind": {kindList}, "assignee": {assignee}, "tenant": {tenant}}
		return a.followEvents(ctx, query, cardIDPrefix)
	})
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "only these `kinds`, such as gave_up,completed")
	cmd.Flags().StringVar(&assignee, "assignee", "", "only the events of this `profile`'s cards")
	cmd.Flags().StringVar(&tenant, "tenant", "", "only the events of this `tenant`'s cards")
	acceptPollInterval(cmd)
	return cmd
}
