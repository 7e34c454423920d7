package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) contextCommand() *cobra.Command {
	var attempt int
	run := func(ctx context.Context, args []string) error {
		return a.printContext(ctx, args[0], attempt)
	}
	cmd := newCommand("context ID", "Print the context that a card's next worker will get", run)
	cmd.Flags().IntVar(&attempt, "run", 0, "print what the run with this attempt `number` was sent instead")
	return cmd
}

// printContext prints the context of one of a card's runs, or of its next run if attempt is 0.
func (a *app) printContext(ctx context.Context, cardID string, attempt int) error {
	path := taskPath(cardID) + "/context"
	if attempt != 0 {
		run, err := a.findRun(ctx, cardID, attempt)
		if err != nil {
			return err
		}
		path = fmt.Sprintf("/runs/%d/context", run.ID)
	}
	result, err := client.Get[wire.Context](ctx, a.client, path)
	if err != nil {
		return err
	}
	return a.printResult(result, func() { a.printLine("%s", strings.TrimSuffix(result.Context, "\n")) })
}
