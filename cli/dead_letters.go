package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

var deadLetterTable = listTable[wire.DeadLetter]{
	header: []string{"EVENT", "KIND", "SKIPPED", "ERROR", "PAYLOAD"},
	row: func(letter wire.DeadLetter) []string {
		return []string{
			fmt.Sprint(letter.Event.ID),
			letter.Event.Kind,
			relativeTime(letter.CreatedAt),
			text.Truncate(letter.Error, 80),
			text.Truncate(string(letter.Event.Payload), 80),
		}
	},
	ifEmpty: "No dead letters.",
}

func (a *app) deadLettersCommand() *cobra.Command {
	return newCommand("dead-letters NAME", "List the events that a subscription has skipped", a.runDeadLetters)
}

func (a *app) runDeadLetters(ctx context.Context, args []string) error {
	letters, err := client.List[wire.DeadLetter](ctx, a.client, subscriptionPath(args[0])+"/dead-letters", nil)
	if err != nil {
		return err
	}
	return printList(a, letters, deadLetterTable)
}

// deadLetterActionCommand creates redrive or discard. The %s in doneFormat stands for the count of dead letters.
func (a *app) deadLetterActionCommand(action, doneFormat, summary string) *cobra.Command {
	var selection wire.DeadLetterSelection
	cmd := newCommand(action+" NAME", summary, func(ctx context.Context, args []string) error {
		name := args[0]
		if !selection.All && len(selection.EventIDs) == 0 {
			return usageError{fmt.Errorf(
				"%s needs --all, or --event-ids with ids from `andon subscription dead-letters %s`", action, name)}
		}
		result, err := client.Post[wire.Count](ctx, a.client, subscriptionPath(name)+"/dead-letters/"+action, selection)
		if err != nil {
			return err
		}
		return a.printResult(result, func() { a.printLine(doneFormat, text.Count(result.Count, "dead letter")) })
	})
	cmd.Flags().Int64SliceVar(&selection.EventIDs, "event-ids", nil, "the `ids` of their events, separated by commas")
	cmd.Flags().BoolVar(&selection.All, "all", false, "select all dead letters")
	acceptSingularFlags(cmd.Flags(), "event-ids")
	cmd.MarkFlagsMutuallyExclusive("event-ids", "all")
	return cmd
}
