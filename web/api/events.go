package api

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
	"andon/web/sse"
)

func (s *server) eventRoutes() {
	route(s, "append", "POST /streams/{name}/events", "Append events to a stream, all or none", s.append)
	route(s, "list-events", "GET /events", "List events, oldest first", s.listEvents)
	live := operation("live-events", "GET /events/live", "Follow the log")
	live.Responses = streamOf("text/event-stream", "A message for each event, with its id. The first has only the id that the stream starts after.")
	routeRaw(s, live, s.liveEvents)
}

func (s *server) append(ctx context.Context, in *namedInput[wire.Append]) (wire.Appended, error) {
	drafts := wire.List(in.Body.Events, func(e wire.NewEvent) stream.Draft { return stream.Draft(e) })
	ids, err := s.store.Events.Append(ctx, access.CallerOf(ctx).Name, in.Name, drafts)
	return wire.Appended{IDs: ids}, err
}

// EventQuery picks events.
type EventQuery struct {
	Stream string   `query:"stream"`
	Kinds  []string `query:"kind" doc:"One or more, with commas between. Each is exact or ends in *."`
	TaskID string   `query:"task_id"`
}

func (q EventQuery) filter() store.EventFilter {
	return store.EventFilter{Stream: q.Stream, Kinds: q.Kinds, TaskID: task.ParseID(q.TaskID)}
}

type eventListQuery struct {
	EventQuery
	Paging
	After int64 `query:"after" minimum:"0" doc:"Only events with a higher id."`
}

func (s *server) listEvents(ctx context.Context, in *eventListQuery) (wire.Page[wire.Event], error) {
	events, err := s.store.Events.List(ctx, in.filter(), max(in.After, in.Cursor), in.toFetch())
	return pageOf(in.Paging, redact.Events(ctx, events), func(e stream.Event) int64 { return e.ID }, wire.FromEvent), err
}

type liveQuery struct {
	EventQuery
	After       string `query:"after" doc:"The id to start after. By default the stream starts now."`
	LastEventID string `header:"Last-Event-ID" doc:"Takes the place of after when a reader comes back."`
}

func (s *server) liveEvents(ctx context.Context, in *liveQuery) (*huma.StreamResponse, error) {
	// A bad filter is refused now, while there can still be a status.
	if _, err := s.store.Events.List(ctx, in.filter(), math.MaxInt64, 1); err != nil {
		return nil, err
	}
	after, err := s.store.Events.Head(ctx)
	if given := cmp.Or(in.LastEventID, in.After); given != "" {
		if after, err = strconv.ParseInt(given, 10, 64); err != nil {
			err = fault.Field("after", "after must be an event's id, not %s", text.Quote(given))
		}
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		_, w := humachi.Unwrap(out)
		_ = s.follow(ctx, sse.Open(w), BearerToken(out.Header("Authorization")), in.filter(), after) // the reader comes back with its last id
	}}, err
}

func (s *server) follow(ctx context.Context, out *sse.Stream, token string, filter store.EventFilter, after int64) error {
	appended := s.store.Listen(store.TopicEvents | store.TopicSignIns)
	defer appended.Close()
	keepAlive := time.NewTicker(sse.KeepAlive)
	defer keepAlive.Stop()

	err := out.Send(fmt.Sprint("id: ", after))
	for err == nil {
		if _, err = s.store.Tokens.Identify(ctx, token); err != nil { // it may have been revoked
			break
		}
		if after, err = s.catchUp(ctx, out, filter, after); err != nil {
			break
		}
		select {
		case <-appended.C:
		case <-keepAlive.C:
			err = out.Ping()
		case <-ctx.Done():
			return nil
		case <-s.host.Stopping():
			return nil
		}
	}
	return err
}

// catchUp sends every event after an id, and returns the id that it has looked up to.
func (s *server) catchUp(ctx context.Context, out *sse.Stream, filter store.EventFilter, after int64) (int64, error) {
	const batch = 100
	for {
		head, err := s.store.Events.Head(ctx)
		if err != nil {
			return after, err
		}
		events, err := s.store.Events.List(ctx, filter, after, batch)
		if err != nil {
			return after, err
		}
		for _, event := range redact.Events(ctx, events) {
			var data strings.Builder
			if err := wire.NewEncoder(&data).Encode(wire.FromEvent(event)); err != nil {
				return after, err
			}
			if err := out.Send(fmt.Sprint("id: ", event.ID), "data: "+strings.TrimSuffix(data.String(), "\n")); err != nil {
				return after, err
			}
			after = event.ID
		}
		if len(events) < batch {
			return max(after, head), nil
		}
	}
}
