package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) retryCommand() *cobra.Command {
	var request wire.Retry
	run := func(ctx context.Context, args []string) error {
		retried, err := client.Post[wire.Retried](ctx, a.client, "/causes/"+escapeSegment(args[0])+"/retry", request)
		if err != nil {
			return err
		}
		return a.printResult(retried, func() { a.printRetried(retried) })
	}
	cmd := newCommand("retry CAUSE", "Retry one of the cards that a cause has blocked, and then the rest", run)
	cmd.Example = "  andon retry c7e12e02e853 --note 'The schema is back'   # `andon attention` shows the causes"
	cmd.Flags().StringVar(&request.Note, "note", "", "what has changed, as `text` for the next worker of each card")
	cmd.Flags().BoolVar(&request.All, "all", false, "unblock all of the cards at once, without a trial")
	return cmd
}

func (a *app) printRetried(retried wire.Retried) {
	if retried.Trial == nil || retried.Count == 1 {
		a.printLine("Unblocked %s.", text.Count(retried.Count, "card"))
		return
	}
	a.printLine("Trying %s. If it gets done, %s will follow.", *retried.Trial, text.Count(retried.Count-1, "more card"))
}
