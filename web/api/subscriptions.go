package api

import (
	"context"
	"net/http"

	"andon/internal/access"
	"andon/internal/stream"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
)

type namedList struct {
	NamePath
	Paging
}

func (s *server) subscriptionRoutes() {
	routeWith(s, http.StatusCreated, "create-subscription", "POST /subscriptions", "Subscribe, and get the signing secret", s.createSubscription)
	route(s, "list-subscriptions", "GET /subscriptions", "List subscriptions, halted ones first", s.listSubscriptions)
	route(s, "show-subscription", "GET /subscriptions/{name}", "Show a subscription", s.showSubscription)
	routeRaw(s, operation("remove-subscription", "DELETE /subscriptions/{name}", "Remove a subscription"), s.removeSubscription)
	steer(s, "edit", "PATCH /subscriptions/{name}", "Edit a subscription", func(b *wire.SubscriptionPatch) stream.Action {
		return stream.Edit(wire.OrZero(b).Apply)
	})
	steer(s, "resume", "POST /subscriptions/{name}/resume", "End a halt or a pause", func(b *wire.Resume) stream.Action {
		return stream.Resume(wire.OrZero(b).Skip)
	})
	steer(s, "pause", "POST /subscriptions/{name}/pause", "Stop the calls", func(*none) stream.Action { return stream.Pause })
	steer(s, "retry", "POST /subscriptions/{name}/retry-now", "End a backoff", func(*none) stream.Action { return stream.RetryNow })
	steer(s, "seek", "POST /subscriptions/{name}/seek", "Move the cursor", func(b wire.Seek) stream.Action { return stream.Seek(b.After) })
	route(s, "test-subscription", "POST /subscriptions/{name}/test", "Send a made-up event, and show the reply", s.testSubscription)
	route(s, "rotate-secret", "POST /subscriptions/{name}/rotate-secret", "Get a new signing secret", s.rotateSecret)
	route(s, "list-calls", "GET /subscriptions/{name}/attempts", "List the latest calls, newest first", s.listCalls)
	route(s, "list-dead-letters", "GET /subscriptions/{name}/dead-letters", "List dead letters, oldest first", s.listLetters)
	route(s, "redrive", "POST /subscriptions/{name}/dead-letters/redrive", "Send dead letters once more", s.redrive)
	route(s, "discard", "POST /subscriptions/{name}/dead-letters/discard", "Drop dead letters", s.discard)
}

// steer registers an endpoint that applies a rule to a subscription, and answers with that subscription.
func steer[T any](s *server, verb, pattern, summary string, rule func(T) stream.Action) {
	route(s, verb+"-subscription", pattern, summary, func(ctx context.Context, in *namedInput[T]) (wire.Subscription, error) {
		status, err := s.store.Subscriptions.Apply(ctx, in.Name, access.CallerOf(ctx).Name, rule(in.Body))
		return wire.FromSubscription(status), err
	})
}

func (s *server) createSubscription(ctx context.Context, in *withBody[wire.NewSubscription]) (wire.Subscription, error) {
	status, err := s.store.Subscriptions.Create(ctx, access.CallerOf(ctx).Name, in.Body.Name, in.Body.Settings(), in.Body.Start)
	return wire.WithSecret(status), err
}

func (s *server) listSubscriptions(ctx context.Context, in *Paging) (wire.Page[wire.Subscription], error) {
	list, err := s.store.Subscriptions.List(ctx)
	return pageFrom(*in, redact.Subscriptions(ctx, list), wire.FromSubscription), err
}

func (s *server) showSubscription(ctx context.Context, in *NamePath) (wire.Subscription, error) {
	status, err := s.store.Subscriptions.Get(ctx, in.Name)
	return wire.FromSubscription(redact.Subscription(ctx, status)), err
}

func (s *server) removeSubscription(ctx context.Context, in *NamePath) (*none, error) {
	return nil, s.store.Subscriptions.Remove(ctx, in.Name, access.CallerOf(ctx).Name)
}

func (s *server) testSubscription(ctx context.Context, in *NamePath) (wire.Call, error) {
	call, err := s.host.Test(ctx, in.Name, access.CallerOf(ctx).Name)
	return wire.FromCall(call), err
}

func (s *server) rotateSecret(ctx context.Context, in *NamePath) (wire.Subscription, error) {
	status, err := s.store.Subscriptions.RotateSecret(ctx, in.Name, access.CallerOf(ctx).Name)
	return wire.WithSecret(status), err
}

func (s *server) listCalls(ctx context.Context, in *namedList) (wire.Page[wire.Call], error) {
	calls, err := s.store.Subscriptions.Calls(ctx, in.Name, in.Cursor, in.toFetch())
	return pageOf(in.Paging, redact.Calls(ctx, calls),
		func(c store.NumberedCall) int64 { return c.N },
		func(c store.NumberedCall) wire.Call { return wire.FromCall(c.Call) }), err
}

func (s *server) listLetters(ctx context.Context, in *namedList) (wire.Page[wire.DeadLetter], error) {
	letters, err := s.store.Subscriptions.DeadLetters(ctx, in.Name, in.Cursor, in.toFetch())
	return pageOf(in.Paging, redact.DeadLetters(ctx, letters), func(l stream.DeadLetter) int64 { return l.Event.ID }, wire.FromDeadLetter), err
}

func (s *server) redrive(ctx context.Context, in *namedInput[wire.DeadLetterSelection]) (wire.Count, error) {
	n, err := s.store.Subscriptions.Redrive(ctx, in.Name, store.DeadLetterSelection(in.Body))
	return wire.Count{Count: n}, err
}

func (s *server) discard(ctx context.Context, in *namedInput[wire.DeadLetterSelection]) (wire.Count, error) {
	n, err := s.store.Subscriptions.Discard(ctx, in.Name, access.CallerOf(ctx).Name, store.DeadLetterSelection(in.Body))
	return wire.Count{Count: n}, err
}
