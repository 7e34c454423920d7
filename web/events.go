package web

import (
	"context"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

// These query parameters say where in the log a page is. With none of them, it has the newest events.
const (
	beforeParam = "before"
	afterParam  = "after"
	untilParam  = "until"
	// holdParam is the id of the event that must stay at the top. events.js adds it while a payload is open.
	holdParam = "hold"
)

// positionParams lists them in order of precedence.
var positionParams = []string{holdParam, beforeParam, afterParam, untilParam}

func (s *server) eventsPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	streams, err := s.store.Events.Streams(ctx)
	if err != nil {
		return err
	}
	view := templates.EventsView{
		Search: strings.TrimSpace(r.Form.Get("search")),
		Stream: r.Form.Get("stream"),
		Kinds:  r.Form.Get("kind"),
		Until:  r.Form.Get(untilParam),
	}
	view.Streams = templates.EnsureOption(streams, view.Stream)

	err = s.loadEvents(r, &view)
	if code := fault.CodeOf(err); code == fault.Invalid || code == fault.Unavailable {
		view.Problem = errorMessage(err) // The page still shows, so that the user can correct the filter.
	} else if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	frame.URL = urlWithParam(r, holdParam, "")
	return render(w, r, http.StatusOK, templates.Events(frame, view))
}

// loadEvents fills in a page of the events that match the view's filters, and the links to the pages beside it.
func (s *server) loadEvents(r *http.Request, view *templates.EventsView) error {
	ctx := r.Context()
	filter := store.EventFilter{Stream: view.Stream, Kinds: splitList(view.Kinds), Search: view.Search}
	before, err := s.upperBound(r, filter)
	if err != nil {
		return err
	}
	events, err := s.store.Events.Latest(ctx, filter, before, fetchLimit)
	if err != nil {
		return err
	}
	if len(events) > rowsPerPage {
		events = events[:rowsPerPage]
		view.OlderURL = eventPageURL(r, beforeParam, events[rowsPerPage-1].ID)
	}
	view.Events = redact.Events(ctx, events)

	if before != 0 {
		newer, err := s.store.Events.List(ctx, filter, before-1, 1)
		if err != nil {
			return err
		}
		if len(newer) > 0 {
			view.NewerURL = eventPageURL(r, afterParam, newer[0].ID-1)
			view.NewestURL = eventPageURL(r, "", 0)
		}
	}
	view.Titles, err = s.store.Events.Titles(ctx, view.Events)
	if err != nil {
		return err
	}
	view.WithID, err = s.eventWithID(ctx, view.Search)
	return err
}

// upperBound returns an id such that the requested page has the newest events below it, or 0 if it has no bound.
func (s *server) upperBound(r *http.Request, filter store.EventFilter) (int64, error) {
	given := slices.IndexFunc(positionParams, func(param string) bool { return r.Form.Get(param) != "" })
	if given < 0 {
		return 0, nil
	}
	param := positionParams[given]
	if param == untilParam {
		until, err := input.Time(untilParam, r.Form.Get(untilParam), templates.Zone(r.Context()))
		if err != nil {
			return 0, err
		}
		// The field has only minutes, and whoever asks for 03:12 wants the events of that minute too.
		return s.store.Events.FirstFrom(r.Context(), until.Truncate(time.Minute).Add(time.Minute))
	}

	id, err := parseField(r.Form, param, input.WholeNumber[int64])
	if err != nil {
		return 0, err
	}
	switch param {
	case holdParam:
		return min(id, math.MaxInt64-1) + 1, nil
	case afterParam:
		following, err := s.store.Events.List(r.Context(), filter, id, rowsPerPage)
		if err != nil || len(following) < rowsPerPage {
			return 0, err
		}
		return following[rowsPerPage-1].ID + 1, nil
	default:
		return id, nil
	}
}

// eventPageURL returns the address of another page of the same events. With no param, that is the newest.
func eventPageURL(r *http.Request, param string, id int64) string {
	return urlWithQuery(r, func(query url.Values) {
		for _, position := range positionParams {
			query.Del(position)
		}
		if param != "" {
			query.Set(param, strconv.FormatInt(id, 10))
		}
	})
}

// eventWithID returns the event whose id has been typed as a search, or nil.
func (s *server) eventWithID(ctx context.Context, typed string) (*stream.Event, error) {
	id, _ := strconv.ParseInt(strings.TrimPrefix(typed, "#"), 10, 64) // Anything else gives 0, which no event has.
	event, err := s.store.Events.Get(ctx, id)
	if fault.CodeOf(err) == fault.NotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &redact.Events(ctx, []stream.Event{event})[0], nil
}
