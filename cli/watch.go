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
	cmd := newCommand("watch", "Follow the events of every card", func(ctx context.Context, _ []string) error {
		kindList := strings.Join(kinds, ",")
		kindList = strings.ToLower(strings.ReplaceAll(kindList, " ", ""))
		return a.followEvents(ctx, url.Values{"stream": {stream.Board}, "kind": {kindList}}, cardIDPrefix)
	})
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "only these `kinds`, such as gave_up,completed")
	return cmd
}
