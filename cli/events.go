package cli

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) eventsCommand() *cobra.Command {
	var streamName, cardID, search string
	var kinds []string
	var after uint64
	var follow bool
	cmd := newCommand("events", "Print the event log, oldest first", func(ctx context.Context, _ []string) error {
		query := url.Values{
			"stream":  {streamName},
			"kind":    {strings.Join(kinds, ",")},
			"task_id": {cardID},
			"search":  {search},
			"after":   {strconv.FormatUint(after, 10)},
		}
		if follow {
			return a.followEvents(ctx, query, idAndStreamPrefix)
		}
		return a.listEvents(ctx, query)
	})
	cmd.Flags().StringVar(&streamName, "stream", "", "only the stream with this `name`")
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "only these `kinds`; each is exact or ends in *")
	cmd.Flags().StringVar(&cardID, "task", "", "only the events of the card with this `id`")
	cmd.Flags().StringVar(&search, "search", "", "only events with all of these `words` in their payload, id or kind")
	cmd.Flags().Uint64Var(&after, "after", 0, "only events after this `id`")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing new events")
	return cmd
}

func (a *app) listEvents(ctx context.Context, query url.Values) error {
	events, err := client.List[wire.Event](ctx, a.client, "/events", query)
	if err != nil {
		return err
	}
	return a.printResult(events, func() {
		if len(events) == 0 {
			a.printLine("No events found.")
		}
		for _, event := range events {
			a.printEvent(event, idAndStreamPrefix(event))
		}
	})
}
