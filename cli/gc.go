package cli

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/input"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) gc() *cobra.Command {
	var request wire.Collect
	cmd := verb("gc", "Remove the logs and folders of finished cards, and old events", func(ctx context.Context, _ []string) error {
		c, err := client.PostSlow[wire.Collected](ctx, a.client, "/data/gc", request)
		if err != nil {
			return err
		}
		return a.print(c, func() {
			did := "Removed"
			if c.DryRun {
				did = "Would remove"
			}
			a.say("%s %s, %s and %s (%s), and %s.", did, text.Count(c.Logs, "log"), text.Count(c.Workspaces, "scratch folder"),
				text.Count(c.Worktrees, "worktree"), text.Bytes(c.Bytes), text.Count(c.Events, "event"))
			for _, kept := range c.Kept {
				a.say("Kept %s: %s", kept.Path, kept.Reason)
			}
		})
	})
	cmd.Flags().Func("older-than", "only what finished this `time` ago, or longer (default 30d)", func(s string) error {
		request.OlderThan, _ = json.Marshal(s) // any text is JSON
		_, err := input.Age("the time", s)
		return err
	})
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "only say what would go")
	return cmd
}
