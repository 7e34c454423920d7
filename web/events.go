package web

import (
	"net/http"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

func (s *server) eventsPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	before, err := parseField(r.Form, "before", input.WholeNumber[int64])
	if err != nil {
		return err
	}
	streams, err := s.store.Events.Streams(ctx)
	if err != nil {
		return err
	}
	view := templates.EventsView{
		Stream:    r.Form.Get("stream"),
		Kinds:     r.Form.Get("kind"),
		Before:    before,
		NewestURL: urlWithParam(r, "before", ""),
	}
	view.Streams = templates.EnsureOption(streams, view.Stream)

	filter := store.EventFilter{Stream: view.Stream, Kinds: splitList(view.Kinds)}
	events, err := s.store.Events.Latest(ctx, filter, before, fetchLimit)
	if fault.CodeOf(err) == fault.Invalid {
		view.Problem = errorMessage(err) // The page still shows, so that the user can correct the filter.
	} else if err != nil {
		return err
	}
	key := func(e stream.Event) int64 { return e.ID }
	view.Events, view.OlderURL = cutPage(r, redact.Events(ctx, events), "before", key)
	view.Titles, err = s.store.Events.Titles(ctx, view.Events)
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Events(frame, view))
}
