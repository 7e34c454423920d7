package web

import (
	"net/http"

	"andon/internal/stream"
	"andon/templates"
	"andon/web/redact"
)

func (s *server) eventPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	id, err := numberParam(r, "event")
	if err != nil {
		return err
	}
	event, err := s.store.Events.Get(ctx, id)
	if err != nil {
		return err
	}
	visible := redact.Events(ctx, []stream.Event{event})
	titles, err := s.store.Events.Titles(ctx, visible)
	if err != nil {
		return err
	}
	deliveries, err := s.store.Subscriptions.Deliveries(ctx, event)
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	view := templates.EventView{
		Event:      visible[0],
		CardTitle:  titles[event.TaskID],
		Deliveries: redact.Deliveries(ctx, deliveries),
	}
	return render(w, r, http.StatusOK, templates.Event(frame, view))
}
