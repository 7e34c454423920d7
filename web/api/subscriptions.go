package api

import (
	"context"
	"fmt"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
)

func (s *server) subscriptionRoutes() {
	routeCreated(s, "create-subscription", "POST /subscriptions",
		"Create a subscription, and get its signing secret", s.createSubscription)
	route(s, "notify", "POST /notices",
		"Send notices to an address, or update the subscription that already does", s.notify)
	route(s, "list-subscriptions", "GET /subscriptions",
		"List subscriptions, halted ones first", s.listSubscriptions)
	route(s, "show-subscription", "GET /subscriptions/{name}",
		"Show a subscription", s.showSubscription)
	route(s, "edit-subscription", "PATCH /subscriptions/{name}",
		"Edit a subscription", s.editSubscription)
	routeNoContent(s, "remove-subscription", "DELETE /subscriptions/{name}",
		"Remove a subscription", s.removeSubscription)
	route(s, "resume-subscription", "POST /subscriptions/{name}/resume",
		"End a halt or a pause", s.resumeSubscription)
	route(s, "pause-subscription", "POST /subscriptions/{name}/pause",
		"Stop delivering events", s.pauseSubscription)
	route(s, "retry-subscription", "POST /subscriptions/{name}/retry-now",
		"Retry now, without waiting for the backoff", s.retrySubscription)
	route(s, "seek-subscription", "POST /subscriptions/{name}/seek",
		"Move the cursor, or count the events that this would concern", s.seekSubscription)
	route(s, "test-subscription", "POST /subscriptions/{name}/test",
		"Send a test event, and show the reply", s.testSubscription)
	route(s, "rotate-secret", "POST /subscriptions/{name}/rotate-secret",
		"Get a new signing secret", s.rotateSecret)
	route(s, "list-calls", "GET /subscriptions/{name}/attempts",
		"List the latest calls, newest first", s.listCalls)
}

func (s *server) createSubscription(
	ctx context.Context, in *withBody[wire.NewSubscription],
) (wire.Subscription, error) {
	sub, err := s.store.Subscriptions.Create(ctx, actorOf(ctx), in.Body.Name, in.Body.Settings(), in.Body.Start)
	if err != nil {
		return wire.Subscription{}, err
	}
	return wire.FromSubscriptionWithSecret(sub), nil
}

func (s *server) listSubscriptions(ctx context.Context, in *Paging) (wire.Page[wire.Subscription], error) {
	subs, err := s.store.Subscriptions.List(ctx)
	if err != nil {
		return wire.Page[wire.Subscription]{}, err
	}
	return pageByOffset(*in, redact.Subscriptions(ctx, subs), wire.FromSubscription), nil
}

func (s *server) showSubscription(ctx context.Context, in *NameParam) (wire.Subscription, error) {
	sub, err := s.store.Subscriptions.Get(ctx, in.Name)
	if err != nil {
		return wire.Subscription{}, err
	}
	return wire.FromSubscription(redact.Subscription(ctx, sub)), nil
}

func (s *server) editSubscription(
	ctx context.Context, in *namedInput[*wire.SubscriptionEdit],
) (wire.Subscription, error) {
	edit := wire.OrZero(in.Body)
	sub, err := s.applyToSubscription(ctx, in.Name, stream.Edit(edit.Apply, edit.KeepHeaders))
	if fault.FieldOf(err) == stream.KeepHeadersField {
		// The page offers the answers to this question as a list, but a script and the CLI have to be told them.
		err = fmt.Errorf("%w. Add --keep-headers, new --headers or --headers none "+
			"(in the API: keep_headers true, new headers or headers null)", err)
	}
	return sub, err
}

func (s *server) removeSubscription(ctx context.Context, in *NameParam) error {
	return s.store.Subscriptions.Remove(ctx, in.Name, actorOf(ctx), nil)
}

func (s *server) resumeSubscription(ctx context.Context, in *namedInput[*wire.Resume]) (wire.Subscription, error) {
	return s.applyToSubscription(ctx, in.Name, stream.Resume(wire.OrZero(in.Body).Skip))
}

func (s *server) pauseSubscription(ctx context.Context, in *namedInput[*none]) (wire.Subscription, error) {
	return s.applyToSubscription(ctx, in.Name, stream.Pause)
}

func (s *server) retrySubscription(ctx context.Context, in *namedInput[*none]) (wire.Subscription, error) {
	return s.applyToSubscription(ctx, in.Name, stream.RetryNow)
}

func (s *server) seekSubscription(ctx context.Context, in *namedInput[wire.Seek]) (wire.SeekResult, error) {
	var result store.SeekResult
	var err error
	if in.Body.DryRun {
		result, err = s.store.Subscriptions.PreviewSeek(ctx, in.Name, in.Body.After)
	} else {
		result, err = s.store.Subscriptions.Seek(ctx, in.Name, actorOf(ctx), in.Body.After, nil)
	}
	if err != nil {
		return wire.SeekResult{}, err
	}
	return wire.FromSeek(result.Status, result.Effect, in.Body.DryRun), nil
}

// applyToSubscription applies a rule in the caller's name, and returns the subscription as the rule left it.
func (s *server) applyToSubscription(ctx context.Context, name string, rule stream.Action) (wire.Subscription, error) {
	sub, err := s.store.Subscriptions.Apply(ctx, name, actorOf(ctx), rule)
	if err != nil {
		return wire.Subscription{}, err
	}
	return wire.FromSubscription(redact.Subscription(ctx, sub)), nil
}

func (s *server) testSubscription(ctx context.Context, in *NameParam) (wire.Call, error) {
	call, err := s.host.Test(ctx, in.Name, actorOf(ctx))
	if err != nil {
		return wire.Call{}, err
	}
	return wire.FromCall(call), nil
}

func (s *server) rotateSecret(ctx context.Context, in *NameParam) (wire.Subscription, error) {
	sub, err := s.store.Subscriptions.RotateSecret(ctx, in.Name, actorOf(ctx), nil)
	if err != nil {
		return wire.Subscription{}, err
	}
	return wire.FromSubscriptionWithSecret(sub), nil
}

func (s *server) listCalls(ctx context.Context, in *namedListInput) (wire.Page[wire.Call], error) {
	calls, err := s.store.Subscriptions.Calls(ctx, in.Name, in.Cursor, in.fetchLimit())
	if err != nil {
		return wire.Page[wire.Call]{}, err
	}
	key := func(c store.NumberedCall) int64 { return c.N }
	convert := func(c store.NumberedCall) wire.Call { return wire.FromCall(c.Call) }
	return pageByKey(in.Paging, redact.Calls(ctx, calls), key, convert), nil
}
