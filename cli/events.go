package cli

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) emit() *cobra.Command {
	var event wire.NewEvent
	cmd := verb("emit STREAM KIND [JSON]", "Append an event to a stream", func(ctx context.Context, args []string) (err error) {
		if event.Kind = args[1]; len(args) > 2 {
			if event.Payload, err = jsonValue(args[2]); err != nil {
				return misuse{fmt.Errorf("the payload was refused: %w", err)}
			}
		}
		appended, err := client.Post[wire.Appended](ctx, a.client, "/streams/"+segment(args[0])+"/events", wire.Append{Events: []wire.NewEvent{event}})
		if err != nil {
			return err
		}
		return a.print(appended, func() { a.say("Event %d", appended.IDs[0]) })
	})
	cmd.Example = `  andon emit orders order/paid '{"order": 1042}'`
	cmd.Flags().StringVar(&event.IdempotencyKey, "idempotency-key", "", "if an event of the stream has this `key`, return that one")
	return cmd
}

func (a *app) events() *cobra.Command {
	var name string
	var kinds []string
	var after uint64
	var follow bool
	cmd := verb("events", "Print the log, oldest first", func(ctx context.Context, _ []string) error {
		query := url.Values{"stream": {name}, "kind": {strings.Join(kinds, ",")}, "after": {strconv.FormatUint(after, 10)}}
		if follow {
			return a.follow(ctx, query, streamLabel)
		}
		events, err := client.List[wire.Event](ctx, a.client, "/events", query)
		if err != nil {
			return err
		}
		return a.print(events, func() {
			if len(events) == 0 {
				a.say("No events found.")
			}
			for _, e := range events {
				a.printEvent(e, streamLabel(e))
			}
		})
	})
	cmd.Flags().StringVar(&name, "stream", "", "only the stream with this `name`")
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "only these `kinds`; each is exact or ends in *")
	cmd.Flags().Uint64Var(&after, "after", 0, "only events after this `id`")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on with new events")
	return cmd
}

func streamLabel(e wire.Event) string {
	return fmt.Sprintf("%6d  %-16s  ", e.ID, strings.TrimSpace(e.Stream+" "+wire.OrZero(e.TaskID)))
}
