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
	cmd.Flags().BoolVar(&request.Fresh, "fresh", false, "start a new conversation with each card's agent")
	return cmd
}

func (a *app) printRetried(retried wire.Retried) {
	if retried.Trial == nil || retried.Count == 1 {
		a.printLine("Unblocked %s.", text.Count(retried.Count, "card"))
	} else {
		others := text.Count(retried.Count-1, "more card")
		a.printLine("Trying %s. If it gets done, %s will follow.", *retried.Trial, others)
	}
	if retried.Obstacle != nil {
		a.printLine("It cannot start yet: %s.", *retried.Obstacle)
	}
}

// promoteLoop is `andon promote` with a cause in place of a card's id.
func (a *app) promoteLoop(ctx context.Context, cause string, request wire.ActionRequest) error {
	if err := refuseVersionOfMany(request); err != nil {
		return err
	}
	promoted, err := client.Post[wire.Promoted](ctx, a.client, "/causes/"+escapeSegment(cause)+"/promote", request)
	if err != nil {
		return err
	}
	return a.printResult(promoted, func() { a.printLine("Promoted %s.", text.Count(promoted.Count, "card")) })
}
