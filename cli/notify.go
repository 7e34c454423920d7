package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/wire"
)

// notifyMaxAttempts keeps a long outage of the chat service from halting the subscription that would report the halt.
// With the default backoff, this many attempts take at least 33 days.
const notifyMaxAttempts = 2000

func (a *app) notifyCommand() *cobra.Command {
	format := stream.FormatSlack
	run := func(ctx context.Context, args []string) error {
		return a.subscribeToNotices(ctx, args[0], format)
	}
	cmd := newCommand("notify URL", "Send a message whenever something new needs a person", run)
	cmd.Example = "  andon notify https://hooks.slack.com/services/..."
	cmd.Flags().Func("format", "the `format` of a message: slack (default), text or json",
		parseInto(&format, parseString))
	return cmd
}

// subscribeToNotices creates a subscription that sends notices to a webhook.
// If the webhook already has one, it only updates the format, so that no message is sent twice.
func (a *app) subscribeToNotices(ctx context.Context, webhook string, format stream.Format) error {
	subscriptions, err := client.List[wire.Subscription](ctx, a.client, "/subscriptions", nil)
	if err != nil {
		return err
	}
	kinds := []string{string(stream.AttentionRaised)}
	for _, existing := range subscriptions {
		if wire.OrZero(existing.URL) == webhook && slices.Equal(existing.Kinds, kinds) {
			patch := wire.SubscriptionPatch{Format: wire.Set(&format)}
			return a.patchSubscription(ctx, "Kept", existing.Name, wire.SubscriptionEdit{SubscriptionPatch: patch})
		}
	}

	name := unusedSubscriptionName("notify", subscriptions)
	err = a.addSubscription(ctx, wire.NewSubscription{
		Name: name,
		SubscriptionPatch: wire.SubscriptionPatch{
			URL:         wire.Set(&webhook),
			Format:      wire.Set(&format),
			Streams:     wire.Set(&[]string{stream.System}),
			Kinds:       wire.Set(&kinds),
			MaxAttempts: wire.Set(new(notifyMaxAttempts)),
			// A notice that the service refuses must not hold back the later ones.
			OnFailingEvent: wire.Set(new(stream.SkipOnFailure)),
		},
	})
	if err != nil {
		return err
	}
	if !a.json {
		a.printLine("To see a message arrive: andon subscription test %s", name)
	}
	return nil
}

// unusedSubscriptionName returns the first of base, base-2, base-3 and so on that no subscription has.
func unusedSubscriptionName(base string, subscriptions []wire.Subscription) string {
	taken := map[string]bool{}
	for _, subscription := range subscriptions {
		taken[subscription.Name] = true
	}
	name := base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}
