package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) attentionCommand() *cobra.Command {
	return newCommand("attention", "List what needs a person, worst first", a.runAttention)
}

func (a *app) runAttention(ctx context.Context, _ []string) error {
	items, err := client.List[wire.Item](ctx, a.client, "/attention", nil)
	if err != nil {
		return err
	}
	return a.printResult(items, func() { a.printAttention(items) })
}

func (a *app) printAttention(items []wire.Item) {
	if len(items) == 0 {
		a.printLine("Nothing needs you.")
		return
	}
	a.printLine("%s %s you.", text.Count(len(items), "thing"), text.Plural(len(items), "needs", "need"))
	for _, item := range items {
		a.printLine("\n%s (%s %s, %s)", item.Title, item.Type, item.Key, relativeTime(item.Since))
		if item.Detail != "" {
			a.printLine("  %s", item.Detail)
		}
		a.printLine("  fix: %s", item.Fix)
	}
}
