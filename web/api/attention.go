package api

import (
	"context"
	"math"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
)

func (s *server) attentionRoutes() {
	route(s, "attention", "GET /attention", "List what needs a person, worst first", s.listAttention)
	route(s, "retry-cause", "POST /causes/{cause}/retry",
		"Retry one card that is blocked for a cause, and then the rest", s.retryCause)
}

func (s *server) listAttention(ctx context.Context, in *Paging) (wire.Page[wire.Item], error) {
	offset := int(min(in.Cursor, math.MaxInt32)) // The cap keeps the sum below from overflowing.
	items, err := s.store.Attention(ctx, store.AttentionLimits{Items: offset + in.fetchLimit(), Cards: limit.MaxBatch})
	if err != nil {
		return wire.Page[wire.Item]{}, err
	}
	return pageByOffset(*in, redact.Items(ctx, items), wire.FromItem), nil
}

type retryCauseInput struct {
	Cause string `path:"cause"`
	Body  *wire.Retry
}

func (s *server) retryCause(ctx context.Context, in *retryCauseInput) (wire.Retried, error) {
	retry := task.Retry(wire.OrZero(in.Body))
	retried, err := s.store.Tasks.Retry(ctx, task.ParseCause(in.Cause), actorOf(ctx), retry)
	if err != nil {
		return wire.Retried{}, err
	}
	return wire.Retried{Count: retried.Cards, Trial: wire.OrNull(retried.Trial)}, nil
}
