package web

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/templates"
)

// watchdogPage lists a watchdog's deadlines. In the query, "show" is "missed" or "waiting", and "after" pages the list.
func (s *server) watchdogPage(w http.ResponseWriter, r *http.Request) error {
	after, err := parseField(r.Form, "after", parseTimerKey)
	if err != nil {
		return err
	}
	ctx := r.Context()
	watchdog, err := s.store.Watchdogs.Get(ctx, nameParam(r))
	if err != nil {
		return err
	}
	view := templates.WatchdogView{
		WatchdogStatus: watchdog,
		ShowsMissed:    watchdog.Missed > 0,
		IsLaterPage:    !after.Deadline.IsZero(),
	}
	if show := r.Form.Get("show"); show != "" {
		show, err := limit.OneOf("show", show, []string{"missed", "waiting"})
		if err != nil {
			return err
		}
		view.ShowsMissed = show == "missed"
	}
	view.Timers, err = s.store.Watchdogs.Timers(ctx, watchdog.Watchdog, view.ShowsMissed, after, fetchLimit)
	if err != nil {
		return err
	}
	if len(view.Timers) > rowsPerPage {
		view.Timers = view.Timers[:rowsPerPage]
		last := view.Timers[rowsPerPage-1]
		view.NextKey = fmt.Sprint(last.Deadline.UnixMilli(), ":", last.Key)
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Watchdog(frame, view))
}

// parseTimerKey reads the deadline and the key of the last timer on the page before.
func parseTimerKey(field, value string) (stream.Timer, error) {
	deadline, key, _ := strings.Cut(value, ":")
	millis, err := input.WholeNumber[int64](field, deadline)
	return stream.Timer{Deadline: time.UnixMilli(millis), Key: key}, err
}

func (s *server) dismissWatchdog(w http.ResponseWriter, r *http.Request) error {
	seen, err := stream.ParseSeenWatchdog(r.PostForm.Get(stream.SeenField))
	if err != nil {
		return err
	}
	watchdog, err := s.store.Watchdogs.Dismiss(r.Context(), nameParam(r), &seen)
	if err != nil {
		return err
	}
	message := "Dismissed the misses of " + watchdog.Name + "."
	if watchdog.Missed > 0 {
		message += " It has missed " + text.Count(watchdog.Missed, "more deadline") + " since the page showed it."
	}
	return s.confirm(w, r, message)
}

func (s *server) removeWatchdog(w http.ResponseWriter, r *http.Request) error {
	seen, err := stream.ParseSeenWatchdog(r.PostForm.Get(stream.SeenField))
	if err != nil {
		return err
	}
	name := nameParam(r)
	if err := s.store.Watchdogs.Remove(r.Context(), name, &seen); err != nil {
		return err
	}
	if strings.HasPrefix(refererPath(r), "/watchdogs/") { // That page is gone.
		return s.redirectWithFlash(w, r, "/subscriptions", "Removed "+name+".")
	}
	return s.confirm(w, r, "Removed "+name+".")
}
