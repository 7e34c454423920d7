package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/wire"
)

func (a *app) seekSubscriptionCommand() *cobra.Command {
	var seek wire.Seek
	cmd := newCommand("seek NAME", "Move the cursor to another event", func(ctx context.Context, args []string) error {
		request := client.Request{Method: http.MethodPost, Path: subscriptionPath(args[0]) + "/seek", Body: seek}
		result, _, err := client.Do[wire.SeekResult](ctx, a.client, request)
		if err != nil {
			return err
		}
		return a.printResult(result, func() { a.printSeek(result) })
	})
	cmd.Flags().Int64Var(&seek.After, "after", 0, "deliver the events after this `id`; 0 delivers all history")
	cmd.Flags().BoolVar(&seek.DryRun, "dry-run", false, "only say how many events it would send again or pass over")
	requireFlags(cmd, "after")
	return cmd
}

func (a *app) printSeek(result wire.SeekResult) {
	counts := stream.SeekEffect{Replayed: result.Replayed, PassedOver: result.PassedOver}
	effect := counts.Describe(result.Trigger != nil)
	if result.DryRun {
		a.printLine("After this seek, %s would %s. Nothing was changed.", result.Name, effect)
		return
	}
	a.printNewState("Moved the cursor of", result.Subscription)
	a.printLine("It will %s.", effect)
}
