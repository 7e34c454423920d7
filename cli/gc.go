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

func (a *app) gcCommand() *cobra.Command {
	var request wire.Collect
	run := func(ctx context.Context, _ []string) error {
		collected, err := client.PostSlow[wire.Collected](ctx, a.client, "/data/gc", request)
		if err != nil {
			return err
		}
		return a.printResult(collected, func() { a.printCollected(collected) })
	}
	cmd := newCommand("gc", "Remove the logs and folders of finished cards, and old events", run)
	cmd.Flags().Func("older-than", "only what finished at least this `time` ago (default 30d)",
		parseInto(&request.OlderThan, parseAge))
	cmd.Flags().Func("event-retention-days", "keep events for this many `days`, or all with 0; only cards' are removed",
		parseInto(&request.EventRetentionDays, parseDays))
	cmd.Flags().Func("log-retention-days", "keep logs for this many `days`, or all with 0",
		parseInto(&request.LogRetentionDays, parseDays))
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "only report what would be removed")
	return cmd
}

// parseAge checks an age such as 30d, and returns it as a JSON string, which the server parses again.
func parseAge(s string) (json.RawMessage, error) {
	if _, err := input.DurationOrZero("the time", s); err != nil {
		return nil, err
	}
	return json.Marshal(s)
}

// parseDays leaves the range to the server.
func parseDays(s string) (*int, error) {
	days, err := parseInt[int](s)
	return &days, err
}

func (a *app) printCollected(collected wire.Collected) {
	a.printLine("%s", collected.Describe())
	for _, kept := range collected.Kept {
		a.printLine("Kept %s: %s", kept.Path, kept.Reason)
	}
	for _, kept := range collected.KeptEvents {
		a.printLine("Kept %s: %s", text.Count(kept.Count, "event"), kept.Reason)
	}
}
