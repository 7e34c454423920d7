package api

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
	"andon/web/sse"
)

type liveEventsInput struct {
	EventFilterParams
	Assignee    string `query:"assignee" doc:"Only the events of cards that have this assignee when they are sent."`
	Tenant      string `query:"tenant" doc:"Only the events of cards that have this tenant when they are sent."`
	After       string `query:"after" doc:"The id to start after. By default the stream starts now."`
	LastEventID string `header:"Last-Event-ID" doc:"Overrides after. A client sends it when it reconnects."`
}

// liveEvents streams the event log as server-sent events.
func (s *server) liveEvents(ctx context.Context, in *liveEventsInput) (*huma.StreamResponse, error) {
	// This query matches nothing. It checks the filter before the stream starts, while an error can still be sent.
	if _, err := s.store.Events.List(ctx, in.filter(), math.MaxInt64, 1); err != nil {
		return nil, err
	}
	after, err := s.startingID(ctx, in)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		_, w := humachi.Unwrap(out)
		token := access.BearerToken(out.Header("Authorization"))
		// An error only ends the stream. The client then reconnects with the last id that it received.
		_ = s.streamEvents(ctx, sse.Open(w), token, in, after)
	}}, nil
}

// startingID returns the id that the stream starts after: the one that the client asked for, or else the newest.
func (s *server) startingID(ctx context.Context, in *liveEventsInput) (int64, error) {
	requested := cmp.Or(in.LastEventID, in.After)
	if requested == "" {
		return s.store.Events.Head(ctx)
	}
	id, err := strconv.ParseInt(requested, 10, 64)
	if err != nil {
		return 0, fault.Field("after", "after must be an event's id, not %s", text.Quote(requested))
	}
	return id, nil
}

// streamEvents sends events as they are appended, until the client disconnects, its token is revoked or expires,
// or the server stops.
func (s *server) streamEvents(
	ctx context.Context, out *sse.Stream, token string, in *liveEventsInput, after int64,
) error {
	changes := s.store.Listen(store.TopicEvents | store.TopicSignIns)
	defer changes.Close()
	keepAlive := time.NewTicker(sse.KeepAlive)
	defer keepAlive.Stop()

	if err := out.Send(idField(after)); err != nil {
		return err
	}
	for {
		_, err := s.store.Tokens.Identify(ctx, token) // The token may have ended since the last pass.
		if err != nil {
			return err
		}
		after, err = s.sendEventsAfter(ctx, out, in, after)
		if err != nil {
			return err
		}
		select {
		case <-changes.C:
		case <-keepAlive.C:
			if err := out.Ping(); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		case <-s.host.Stopping():
			return nil
		}
	}
}

// sendEventsAfter sends every matching event after an id, and returns the id to continue from. That id is also past
// the events that did not match, so that they are not scanned again.
func (s *server) sendEventsAfter(
	ctx context.Context, out *sse.Stream, in *liveEventsInput, after int64,
) (int64, error) {
	const batchSize = 100
	for {
		// The head is read first, so that an event which is appended between the two reads is not skipped.
		head, err := s.store.Events.Head(ctx)
		if err != nil {
			return 0, err
		}
		events, err := s.store.Events.List(ctx, in.filter(), after, batchSize)
		if err != nil || len(events) == 0 {
			return max(after, head), err
		}
		wanted, err := s.eventsOfWantedCards(ctx, in, events)
		if err != nil {
			return 0, err
		}
		for _, event := range redact.Events(ctx, wanted) {
			if err := sendEvent(out, event); err != nil {
				return 0, err
			}
		}
		after = events[len(events)-1].ID
		if len(events) < batchSize {
			return max(after, head), nil
		}
	}
}

func (s *server) eventsOfWantedCards(
	ctx context.Context, in *liveEventsInput, events []stream.Event,
) ([]stream.Event, error) {
	cards := store.TaskFilter{Assignee: in.Assignee, Tenant: in.Tenant, Archived: true}
	if !cards.Narrows() {
		return events, nil
	}
	return s.store.Events.OfCards(ctx, events, cards)
}

func sendEvent(out *sse.Stream, event stream.Event) error {
	var data strings.Builder
	if err := wire.NewEncoder(&data).Encode(wire.FromEvent(event)); err != nil {
		return err
	}
	return out.Send(idField(event.ID), "data: "+strings.TrimSuffix(data.String(), "\n"))
}

func idField(id int64) string {
	return "id: " + strconv.FormatInt(id, 10)
}
