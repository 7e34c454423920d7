package api

import (
	"context"

	"andon/internal/stream"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
)

func (s *server) deadLetterRoutes() {
	route(s, "list-dead-letters", "GET /subscriptions/{name}/dead-letters",
		"List dead letters, oldest first", s.listDeadLetters)
	route(s, "redrive", "POST /subscriptions/{name}/dead-letters/redrive",
		"Send dead letters again", s.redriveDeadLetters)
	route(s, "discard", "POST /subscriptions/{name}/dead-letters/discard",
		"Discard dead letters", s.discardDeadLetters)
}

func (s *server) listDeadLetters(ctx context.Context, in *namedListInput) (wire.Page[wire.DeadLetter], error) {
	letters, err := s.store.Subscriptions.DeadLetters(ctx, in.Name, in.Cursor, in.fetchLimit())
	if err != nil {
		return wire.Page[wire.DeadLetter]{}, err
	}
	key := func(l stream.DeadLetter) int64 { return l.Event.ID }
	return pageByKey(in.Paging, redact.DeadLetters(ctx, letters), key, wire.FromDeadLetter), nil
}

func (s *server) redriveDeadLetters(ctx context.Context, in *namedInput[wire.DeadLetterSelection]) (wire.Count, error) {
	count, err := s.store.Subscriptions.Redrive(ctx, in.Name, selectionOf(in.Body))
	if err != nil {
		return wire.Count{}, err
	}
	return wire.Count{Count: count}, nil
}

func (s *server) discardDeadLetters(ctx context.Context, in *namedInput[wire.DeadLetterSelection]) (wire.Count, error) {
	count, err := s.store.Subscriptions.Discard(ctx, in.Name, actorOf(ctx), selectionOf(in.Body))
	if err != nil {
		return wire.Count{}, err
	}
	return wire.Count{Count: count}, nil
}

func selectionOf(body wire.DeadLetterSelection) store.DeadLetterSelection {
	return store.DeadLetterSelection{EventIDs: body.EventIDs, All: body.All}
}
