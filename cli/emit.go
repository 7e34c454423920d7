package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) emitCommand() *cobra.Command {
	var event wire.NewEvent
	run := func(ctx context.Context, args []string) error {
		event.Kind = args[1]
		if len(args) > 2 {
			payload, err := parseJSON(args[2])
			if err != nil {
				return usageError{fmt.Errorf("the payload was refused: %w", err)}
			}
			event.Payload = payload
		}
		path := "/streams/" + escapeSegment(args[0]) + "/events"
		appended, err := client.Post[wire.Appended](ctx, a.client, path, wire.Append{Events: []wire.NewEvent{event}})
		if err != nil {
			return err
		}
		return a.printResult(appended, func() { a.printLine("Event %d", appended.IDs[0]) })
	}
	cmd := newCommand("emit STREAM KIND [JSON]", "Append an event to a stream", run)
	cmd.Example = `  andon emit orders order/paid '{"order": 1042}'`
	cmd.Flags().StringVar(&event.IdempotencyKey, "idempotency-key", "",
		"if an event in the stream has this `key`, return that event instead")
	return cmd
}
