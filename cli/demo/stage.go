package demo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"andon/cli/client"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
)

// stage lets the outage stop all that it will, ends it, and returns a link to the result.
func stage(ctx context.Context, api *client.Client, w *world) (link string, err error) {
	if err := stageEvents(ctx, api, w); err != nil {
		return "", err
	}
	ids := map[string]string{}
	for _, c := range cards {
		made, err := client.Post[wire.Task](ctx, api, "/tasks", c.request(w, ids))
		if err != nil {
			return "", err
		}
		ids[c.title] = string(made.ID)
	}
	for _, c := range cards {
		if c.stops {
			if err := awaitStop(ctx, api, c, ids[c.title]); err != nil {
				return "", err
			}
		}
	}
	if err := cmp.Or(awaitHalts(ctx, api), w.mend()); err != nil {
		return "", err
	}
	signIn, err := client.Post[wire.SignInLink](ctx, api, "/sign-in-links", nil)
	return signIn.URL, err
}

func stageEvents(ctx context.Context, api *client.Client, w *world) error {
	hook := func(name, from, path string, p wire.SubscriptionPatch) client.Request {
		p.Streams, p.URL = wire.Set(&[]string{from}), wire.Set(new(w.url+path))
		return client.Request{Method: http.MethodPost, Path: "/subscriptions", Body: wire.NewSubscription{Name: name, SubscriptionPatch: p}}
	}
	quick := wire.Set(new(int64(100)))
	var orders wire.Append
	for i, currency := range []string{"EUR", "USD", "ISK", "EUR", "GBP", "USD"} {
		payload := fmt.Appendf(nil, `{"order": %d, "total": %d.50, "currency": %q}`, 1040+i, 19+7*i, currency)
		if orders.Events = append(orders.Events, wire.NewEvent{Kind: "order/paid", Payload: payload}); currency != "GBP" {
			orders.Events = append(orders.Events, wire.NewEvent{Kind: "order/shipped", Payload: fmt.Appendf(nil, `{"order": %d}`, 1040+i)})
		}
	}
	for _, request := range []client.Request{
		hook("deploy-feed", "orders", "/builds", wire.SubscriptionPatch{MaxAttempts: wire.Set(new(4)), BackoffBaseMS: quick}),
		hook("billing-sync", "orders", "/billing", wire.SubscriptionPatch{
			Kinds: wire.Set(&[]string{"order/paid"}), OnFailingEvent: wire.Set(new(stream.SkipOnFailure)), BackoffBaseMS: quick,
		}),
		hook("search-mirror", "orders", "/mirror", wire.SubscriptionPatch{BackoffCapMS: wire.Set(new(int64(15_000)))}),
		hook("alerts", stream.System, "/chat", wire.SubscriptionPatch{Kinds: wire.Set(&[]string{string(stream.AttentionRaised)}), Format: wire.Set(new(stream.Text))}),
		{Method: http.MethodPost, Path: "/watchdogs", Body: wire.NewWatchdog{
			Name: "shipping", Stream: "orders", After: "order/paid", Expect: []string{"order/shipped"}, Key: new("order"), WithinMS: 1000,
		}},
		{Method: http.MethodPost, Path: "/streams/orders/events", Body: orders},
	} {
		if _, _, err := client.Do[json.RawMessage](ctx, api, request); err != nil {
			return err
		}
	}
	return nil
}

func awaitStop(ctx context.Context, api *client.Client, c card, id string) error {
	return until(func() (bool, error) {
		s, err := client.Get[wire.Show](ctx, api, "/tasks/"+id)
		if err == nil && c.loops && s.Task.Status == task.Blocked {
			_, err = client.Post[wire.Task](ctx, api, "/tasks/"+id+"/unblock", map[string]string{"reason": "Try again"})
			return false, err
		}
		return s.Task.Status.NeedsPerson(), err
	})
}

func awaitHalts(ctx context.Context, api *client.Client) error {
	return until(func() (bool, error) {
		items, err := client.List[wire.Item](ctx, api, "/attention", nil)
		missing := func(t health.Type) bool {
			return !slices.ContainsFunc(items, func(i wire.Item) bool { return i.Type == t })
		}
		return !slices.ContainsFunc([]health.Type{health.Profile, health.Subscription, health.DeadLetters, health.Watchdog}, missing), err
	})
}

func until(holds func() (bool, error)) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if done, err := holds(); done || err != nil {
			return err
		}
	}
	return errors.New("the demo's scripts did not fail as they should within a minute: they need sh, and a temporary folder that programs can run from")
}
