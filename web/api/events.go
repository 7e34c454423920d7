package api

import (
	"context"
	"strings"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
)

func (s *server) eventRoutes() {
	route(s, "append", "POST /streams/{name}/events", "Append events to a stream, all or none", s.appendEvents)
	route(s, "list-events", "GET /events", "List events, oldest first", s.listEvents)

	live := operation("live-events", "GET /events/live", "Follow the event log")
	live.Responses = streamedResponse("text/event-stream",
		"A message for each event, with its id. The first has only the id that the stream starts after.")
	routeRaw(s, live, s.liveEvents)
}

func (s *server) appendEvents(ctx context.Context, in *namedInput[wire.Append]) (wire.Appended, error) {
	drafts := wire.ConvertAll(in.Body.Events, func(e wire.NewEvent) stream.Draft { return stream.Draft(e) })
	ids, err := s.store.Events.Append(ctx, actorOf(ctx), in.Name, drafts)
	if err != nil {
		return wire.Appended{}, err
	}
	return wire.Appended{IDs: ids}, nil
}

// EventFilterParams holds the query parameters that filter events.
type EventFilterParams struct {
	Stream string   `query:"stream"`
	Kinds  []string `query:"kind" doc:"One or more kinds, separated by commas. Each is exact or ends in *."`
	TaskID string   `query:"task_id"`
	Search string   `query:"search" doc:"Words that the payload, the id, the kind or the title of the card must have."`
}

func (p EventFilterParams) filter() store.EventFilter {
	return store.EventFilter{
		Stream: p.Stream,
		Kinds:  p.Kinds,
		TaskID: task.ParseID(p.TaskID),
		Search: strings.TrimSpace(p.Search),
	}
}

type listEventsInput struct {
	EventFilterParams
	Paging
	After int64 `query:"after" minimum:"0" doc:"Only events with a higher id."`
}

func (s *server) listEvents(ctx context.Context, in *listEventsInput) (wire.Page[wire.Event], error) {
	events, err := s.store.Events.List(ctx, in.filter(), max(in.After, in.Cursor), in.fetchLimit())
	if err != nil {
		return wire.Page[wire.Event]{}, err
	}
	key := func(e stream.Event) int64 { return e.ID }
	return pageByKey(in.Paging, redact.Events(ctx, events), key, wire.FromEvent), nil
}
