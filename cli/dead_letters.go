package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) deadLetters() *cobra.Command {
	return verb("dead-letters NAME", "List the events that were set aside", func(ctx context.Context, args []string) error {
		letters, err := client.List[wire.DeadLetter](ctx, a.client, subscriptionPath(args[0])+"/dead-letters", nil)
		if err != nil {
			return err
		}
		return printList(a, letters, "No dead letters.", "EVENT\tKIND\tSET ASIDE\tERROR\tPAYLOAD", func(l wire.DeadLetter) []string {
			return []string{fmt.Sprint(l.Event.ID), l.Event.Kind, relative(l.CreatedAt), text.Truncate(l.Error, 80), text.Truncate(string(l.Event.Payload), 80)}
		})
	})
}

func (a *app) deadLetterAction(action, done, short string) *cobra.Command {
	var choice wire.DeadLetterSelection
	cmd := verb(action+" NAME", short, func(ctx context.Context, args []string) error {
		if !choice.All && len(choice.EventIDs) == 0 {
			return misuse{fmt.Errorf("%s needs --all, or --event-ids with ids from `andon subscription dead-letters %s`", action, args[0])}
		}
		taken, err := client.Post[wire.Count](ctx, a.client, subscriptionPath(args[0])+"/dead-letters/"+action, choice)
		if err != nil {
			return err
		}
		return a.print(taken, func() { a.say(done, text.Count(taken.Count, "dead letter")) })
	})
	cmd.Flags().Int64SliceVar(&choice.EventIDs, "event-ids", nil, "the `ids` of their events, with commas")
	cmd.Flags().BoolVar(&choice.All, "all", false, "all of them")
	acceptSingulars(cmd.Flags(), "event-ids")
	cmd.MarkFlagsMutuallyExclusive("event-ids", "all")
	return cmd
}
