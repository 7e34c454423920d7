package api

import (
	"context"
	"net/http"

	"andon/internal/wire"
)

func (s *server) watchdogRoutes() {
	routeWith(s, http.StatusCreated, "create-watchdog", "POST /watchdogs", "Expect an event in time", s.createWatchdog)
	route(s, "list-watchdogs", "GET /watchdogs", "List watchdogs, those with a miss first", s.listWatchdogs)
	routeRaw(s, operation("remove-watchdog", "DELETE /watchdogs/{name}", "Remove a watchdog"), s.removeWatchdog)
	route(s, "dismiss-watchdog", "POST /watchdogs/{name}/dismiss", "Forget a watchdog's misses", s.dismissWatchdog)
}

func (s *server) createWatchdog(ctx context.Context, in *withBody[wire.NewWatchdog]) (wire.Watchdog, error) {
	status, err := s.store.Watchdogs.Create(ctx, in.Body.Watchdog())
	return wire.FromWatchdog(status), err
}

func (s *server) listWatchdogs(ctx context.Context, in *Paging) (wire.Page[wire.Watchdog], error) {
	list, err := s.store.Watchdogs.List(ctx)
	return pageFrom(*in, list, wire.FromWatchdog), err
}

func (s *server) removeWatchdog(ctx context.Context, in *NamePath) (*none, error) {
	return nil, s.store.Watchdogs.Remove(ctx, in.Name)
}

func (s *server) dismissWatchdog(ctx context.Context, in *NamePath) (wire.Watchdog, error) {
	status, err := s.store.Watchdogs.Dismiss(ctx, in.Name)
	return wire.FromWatchdog(status), err
}
