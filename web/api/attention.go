package api

import (
	"context"
	"math"
	"time"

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
	route(s, "promote-cause", "POST /causes/{cause}/promote",
		"Promote the cards that have looped into triage for a cause", s.promoteLoop)
}

func (s *server) listAttention(ctx context.Context, in *Paging) (wire.Page[wire.Item], error) {
	offset := int(min(in.Cursor, math.MaxInt32)) // The cap keeps the sum below from overflowing.
	limits := store.AttentionLimits{Items: offset + in.fetchLimit(), Cards: limit.MaxBatch, Skip: offset}
	items, err := s.store.Attention(ctx, limits)
	if err != nil {
		return wire.Page[wire.Item]{}, err
	}
	return pageByOffset(*in, redact.Items(ctx, items), wire.FromItem), nil
}

// causeInput is a request with a {cause} in its path, and an optional body.
type causeInput[Body any] struct {
	Cause string `path:"cause"`
	Body  *Body
}

func (s *server) retryCause(ctx context.Context, in *causeInput[wire.Retry]) (wire.Retried, error) {
	request := wire.OrZero(in.Body)
	retry := task.Retry{Note: request.Note, All: request.All, Fresh: request.Fresh}
	retried, err := s.store.Tasks.Retry(ctx, task.ParseCause(in.Cause), actorOf(ctx), retry)
	if err != nil {
		return wire.Retried{}, err
	}
	return wire.Retried{
		Count:    retried.Cards,
		Trial:    wire.OrNull(retried.Trial),
		Obstacle: wire.OrNull(retried.Obstacle),
	}, nil
}

func (s *server) promoteLoop(ctx context.Context, in *causeInput[wire.PromoteLoop]) (wire.Promoted, error) {
	promote, err := wire.OrZero(in.Body).Rule()
	if err != nil {
		return wire.Promoted{}, err
	}
	count, err := s.store.Tasks.PromoteLoop(ctx, task.ParseCause(in.Cause), actorOf(ctx), promote, time.Time{})
	if err != nil {
		return wire.Promoted{}, err
	}
	return wire.Promoted{Count: count}, nil
}
