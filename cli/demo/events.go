package demo

import (
	"context"
	"fmt"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/wire"
)

const ordersStream = "orders"

// setUpEvents creates the demo's subscriptions and its watchdog, and then appends the events that they react to.
func setUpEvents(ctx context.Context, api *client.Client, env *environment) error {
	for _, subscription := range subscriptions(env.receiverURL) {
		if _, err := client.Post[wire.Subscription](ctx, api, "/subscriptions", subscription); err != nil {
			return err
		}
	}
	watchdog := wire.NewWatchdog{
		Name:     "shipping",
		Stream:   ordersStream,
		After:    "order/paid",
		Expect:   []string{"order/shipped"},
		Key:      new("order"),
		WithinMS: 1000,
	}
	if _, err := client.Post[wire.Watchdog](ctx, api, "/watchdogs", watchdog); err != nil {
		return err
	}
	_, err := client.Post[wire.Appended](ctx, api, "/streams/"+ordersStream+"/events", wire.Append{Events: orders()})
	return err
}

func subscriptions(receiverURL string) []wire.NewSubscription {
	ordersOnly := wire.Set(&[]string{ordersStream})
	shortBackoff := wire.Set(new(int64(100)))
	return []wire.NewSubscription{
		// This one uses up its attempts, and halts.
		{Name: "deploy-feed", SubscriptionPatch: wire.SubscriptionPatch{
			Streams:       ordersOnly,
			URL:           wire.Set(new(receiverURL + "/builds")),
			MaxAttempts:   wire.Set(new(4)),
			BackoffBaseMS: shortBackoff,
		}},
		// This one skips the order in ISK, which becomes a dead letter.
		{Name: "billing-sync", SubscriptionPatch: wire.SubscriptionPatch{
			Streams:        ordersOnly,
			URL:            wire.Set(new(receiverURL + "/billing")),
			Kinds:          wire.Set(&[]string{"order/paid"}),
			OnFailingEvent: wire.Set(new(stream.SkipOnFailure)),
			BackoffBaseMS:  shortBackoff,
		}},
		// This one retries until its receiver recovers.
		{Name: "search-mirror", SubscriptionPatch: wire.SubscriptionPatch{
			Streams:      ordersOnly,
			URL:          wire.Set(new(receiverURL + "/mirror")),
			BackoffCapMS: wire.Set(new(int64(15_000))),
		}},
		// This one delivers notices, and never fails.
		{Name: "alerts", SubscriptionPatch: wire.SubscriptionPatch{
			Streams: wire.Set(&[]string{stream.System}),
			URL:     wire.Set(new(receiverURL + "/chat")),
			Kinds:   wire.Set(&[]string{string(stream.AttentionRaised)}),
			Format:  wire.Set(new(stream.FormatText)),
		}},
	}
}

// orders returns the events of six orders. The order in GBP is never shipped, so the watchdog reports it.
func orders() []wire.NewEvent {
	var events []wire.NewEvent
	for i, currency := range []string{"EUR", "USD", "ISK", "EUR", "GBP", "USD"} {
		number := 1040 + i
		paid := fmt.Appendf(nil, `{"order": %d, "total": %d.50, "currency": %q}`, number, 19+7*i, currency)
		events = append(events, wire.NewEvent{Kind: "order/paid", Payload: paid})
		if currency != "GBP" {
			shipped := fmt.Appendf(nil, `{"order": %d}`, number)
			events = append(events, wire.NewEvent{Kind: "order/shipped", Payload: shipped})
		}
	}
	return events
}
