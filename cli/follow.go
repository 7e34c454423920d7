package cli

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
)

func (a *app) tail() *cobra.Command {
	return verb("tail ID", "Print a card's events, and follow them", func(ctx context.Context, args []string) error {
		s, err := client.Get[wire.Show](ctx, a.client, taskPath(args[0]))
		if err != nil {
			return err
		}
		return a.follow(ctx, url.Values{"task_id": {string(s.Task.ID)}, "after": {"0"}}, cardLabel)
	})
}

func (a *app) watch() *cobra.Command {
	var kinds []string
	cmd := verb("watch", "Follow the events of every card", func(ctx context.Context, _ []string) error {
		kinds := strings.ToLower(strings.ReplaceAll(strings.Join(kinds, ","), " ", ""))
		return a.follow(ctx, url.Values{"stream": {stream.Board}, "kind": {kinds}}, cardLabel)
	})
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "only these `kinds`, such as gave_up,completed")
	return cmd
}

func cardLabel(e wire.Event) string {
	return orDash(e.TaskID) + "  "
}

// follow prints a line for each event, until Ctrl-C.
func (a *app) follow(ctx context.Context, query url.Values, label func(wire.Event) string) error {
	return untilInterrupted(a.client.Follow(ctx, query, client.Follower{Event: func(e wire.Event) error {
		if a.json {
			return wire.NewEncoder(a.out).Encode(e)
		}
		a.printEvent(e, label(e))
		return nil
	}}))
}

func (a *app) printEvent(e wire.Event, prefix string) {
	padding := strings.Repeat(" ", max(0, len(task.EventBlockLoop)-len(e.Kind)))
	fmt.Fprintf(a.out, "%s%s  %s%s  %s (%s)\n", prefix, clock(e.CreatedAt), a.paint(e.Kind), padding, e.Event().Describe(), e.Actor)
}
