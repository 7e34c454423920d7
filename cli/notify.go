package cli

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/wire"
)

// At the top of the default ladder, with every wait as short as it can be, this lasts 33 days.
const notifyAttempts = 2000

func (a *app) notify() *cobra.Command {
	format := stream.Slack
	cmd := verb("notify URL", "Send a message whenever something newly needs a person", func(ctx context.Context, args []string) error {
		subs, err := client.List[wire.Subscription](ctx, a.client, "/subscriptions", nil)
		if err != nil {
			return err
		}
		kinds, patch := []string{string(stream.AttentionRaised)}, wire.SubscriptionPatch{Format: wire.Set(&format)}
		for _, s := range subs {
			if wire.OrZero(s.URL) == args[0] && slices.Equal(s.Kinds, kinds) { // asking twice must not bring two of each message
				return a.changeSubscription(ctx, "Kept", client.Request{Method: http.MethodPatch, Path: subscriptionPath(s.Name), Body: patch})
			}
		}
		patch.URL, patch.Streams, patch.Kinds = wire.Set(&args[0]), wire.Set(&[]string{stream.System}), wire.Set(&kinds)
		patch.MaxAttempts = wire.Set(new(notifyAttempts))
		request := wire.NewSubscription{Name: unusedName("notify", subs), SubscriptionPatch: patch}
		if err = a.changeSubscription(ctx, "Added", client.Request{Method: http.MethodPost, Path: "/subscriptions", Body: request}); err == nil && !a.json {
			a.say("To see a message arrive: andon subscription test %s", request.Name)
		}
		return err
	})
	cmd.Example = "  andon notify https://hooks.slack.com/services/..."
	cmd.Flags().Func("format", "the `format` of a message: slack (default), text or json", parsed(&format, word[stream.Format]))
	return cmd
}

func unusedName(base string, subs []wire.Subscription) string {
	name := base
	for n := 2; slices.ContainsFunc(subs, func(s wire.Subscription) bool { return s.Name == name }); n++ {
		name = fmt.Sprint(base, "-", n)
	}
	return name
}
