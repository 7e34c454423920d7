package api

import (
	"context"
	"time"

	"andon/internal/health"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) serverRoutes() {
	route(s, "stats", "GET /stats", "Count the cards", s.stats)
	route(s, "diagnostics", "GET /diagnostics", "List what is wrong, and how to mend it", s.diagnostics)
	route(s, "reload", "POST /dispatcher/reload", "Apply config.yaml", s.reload)
	route(s, "sign-in-link", "POST /sign-in-links", "Make a link that signs one browser in", s.signInLink)
}

func (s *server) stats(ctx context.Context, _ *none) (wire.Stats, error) {
	stats, err := s.store.Tasks.Stats(ctx)
	out := wire.Stats{ByStatus: stats.ByStatus, ByAssignee: stats.ByAssignee, Now: wire.Unix(stats.Now.Unix())}
	if !stats.ReadySince.IsZero() {
		out.OldestReadyAgeSeconds = new(int64(stats.Now.Sub(stats.ReadySince).Seconds()))
	}
	return out, err
}

func (s *server) diagnostics(ctx context.Context, _ *none) (wire.Diagnostics, error) {
	snapshot, err := s.store.Snapshot(ctx)
	if err != nil {
		return wire.Diagnostics{}, err
	}
	snapshot.Dispatcher = s.host.Pulse()
	return wire.FromReport(health.Diagnose(snapshot)), nil
}

func (s *server) reload(context.Context, *none) (wire.Reloaded, error) {
	err := s.host.Reload()
	return wire.Reloaded{Profiles: append([]string{}, s.store.Policy().ProfileNames()...)}, err
}

func (s *server) signInLink(ctx context.Context, _ *none) (wire.SignInLink, error) {
	code, err := s.store.Tokens.NewLink(ctx, callerOf(ctx).name)
	return wire.SignInLink{
		URL:       wire.SignInURL(s.host.URL(), code),
		ExpiresAt: wire.Unix(time.Now().Add(store.LinkLifetime).Unix()),
	}, err
}
