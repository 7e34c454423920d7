package api

import (
	"context"

	"andon/internal/wire"
)

func (s *server) notify(ctx context.Context, in *withBody[wire.Notify]) (wire.Subscription, error) {
	sub, created, err := s.store.Subscriptions.Notify(ctx, actorOf(ctx), in.Body.Request())
	if err != nil {
		return wire.Subscription{}, err
	}
	if created {
		return wire.FromSubscriptionWithSecret(sub), nil
	}
	return wire.FromSubscription(sub), nil
}
