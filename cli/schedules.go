package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) schedules() *cobra.Command {
	return verb("schedules", "List the schedules of config.yaml, with their last and next times", func(ctx context.Context, _ []string) error {
		list, err := client.List[wire.Schedule](ctx, a.client, "/schedules", nil)
		if err != nil {
			return err
		}
		when := func(t *wire.Unix) string {
			if t == nil {
				return "-"
			}
			return clock(*t)
		}
		return printList(a, list, "config.yaml has no schedules.", "NAME\tCRON\tZONE\tNEXT\tLAST\tCARD\tSTATUS", func(s wire.Schedule) []string {
			return []string{s.Name, s.Cron, s.Timezone, when(s.NextAt), when(s.LastAt), orDash(s.LastTaskID), orDash(s.LastStatus)}
		})
	})
}
