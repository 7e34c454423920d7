package cli

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// eventKindWidth is the width of the column of event kinds. It fits the longest kind that a card's events have.
const eventKindWidth = len(task.EventBlockLoop)

// followEvents prints a line for each event that matches the query, until the user interrupts it.
func (a *app) followEvents(ctx context.Context, query url.Values, prefixOf func(wire.Event) string) error {
	onEvent := func(event wire.Event) error {
		if a.json {
			return a.printJSONLine(event)
		}
		a.printEvent(event, prefixOf(event))
		return nil
	}
	err := a.client.Follow(ctx, query, client.Follower{Event: onEvent})
	return ignoreInterrupt(err)
}

func (a *app) printEvent(event wire.Event, prefix string) {
	// The padding is added by hand, because a width in the format would count the bytes of the colour codes.
	kind := a.colourState(event.Kind) + strings.Repeat(" ", max(0, eventKindWidth-len(event.Kind)))
	fmt.Fprintf(a.out, "%s%s  %s  %s (%s)\n",
		prefix, localTime(event.CreatedAt), kind, event.Event().Describe(), event.Actor)
}

func cardIDPrefix(event wire.Event) string {
	return orDash(event.TaskID) + "  "
}

func idAndStreamPrefix(event wire.Event) string {
	source := strings.TrimSpace(event.Stream + " " + wire.OrZero(event.TaskID))
	return fmt.Sprintf("%6d  %-16s  ", event.ID, source)
}
