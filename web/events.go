package web

import (
	"net/http"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

func (s *site) eventsPage(w http.ResponseWriter, r *http.Request) (err error) {
	v := templates.EventsView{Stream: r.Form.Get("stream"), Kinds: r.Form.Get("kind"), NewestURL: withQuery(r, "before", "")}
	if err := readField(r.Form, "before", &v.Before, input.WholeNumber); err != nil {
		return err
	}
	if v.Streams, err = s.store.Events.Streams(r.Context()); err != nil {
		return err
	}
	v.Streams = including(v.Streams, v.Stream)
	v.Events, err = s.store.Events.Latest(r.Context(), store.EventFilter{Stream: v.Stream, Kinds: listIn(v.Kinds)}, v.Before, rowsPerPage+1)
	if fault.CodeOf(err) == fault.Invalid {
		v.Problem = explain(err)
	} else if err != nil {
		return err
	}
	v.Events = redact.Events(r.Context(), v.Events)
	v.Events, v.OlderURL = firstPage(r, v.Events, "before", func(e stream.Event) int64 { return e.ID })
	if v.Titles, err = s.store.Events.Titles(r.Context(), v.Events); err != nil {
		return err
	}
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Events(f, v) })
}
