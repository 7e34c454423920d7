package api

import (
	"context"

	"andon/internal/wire"
)

func (s *server) watchdogRoutes() {
	routeCreated(s, "create-watchdog", "POST /watchdogs", "Create a watchdog", s.createWatchdog)
	route(s, "list-watchdogs", "GET /watchdogs", "List watchdogs, those with a missed deadline first", s.listWatchdogs)
	routeNoContent(s, "remove-watchdog", "DELETE /watchdogs/{name}", "Remove a watchdog", s.removeWatchdog)
	route(s, "dismiss-watchdog", "POST /watchdogs/{name}/dismiss",
		"Dismiss a watchdog's missed deadlines", s.dismissWatchdog)
}

func (s *server) createWatchdog(ctx context.Context, in *withBody[wire.NewWatchdog]) (wire.Watchdog, error) {
	watchdog, err := s.store.Watchdogs.Create(ctx, in.Body.Watchdog())
	if err != nil {
		return wire.Watchdog{}, err
	}
	return wire.FromWatchdog(watchdog), nil
}

func (s *server) listWatchdogs(ctx context.Context, in *Paging) (wire.Page[wire.Watchdog], error) {
	watchdogs, err := s.store.Watchdogs.List(ctx)
	if err != nil {
		return wire.Page[wire.Watchdog]{}, err
	}
	return pageByOffset(*in, watchdogs, wire.FromWatchdog), nil
}

func (s *server) removeWatchdog(ctx context.Context, in *NameParam) error {
	return s.store.Watchdogs.Remove(ctx, in.Name, nil)
}

func (s *server) dismissWatchdog(ctx context.Context, in *NameParam) (wire.Watchdog, error) {
	watchdog, err := s.store.Watchdogs.Dismiss(ctx, in.Name, nil)
	if err != nil {
		return wire.Watchdog{}, err
	}
	return wire.FromWatchdog(watchdog), nil
}
