package api

import (
	"context"
	"math"
	"time"

	"andon/internal/access"
	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
)

func (s *server) serverRoutes() {
	route(s, "stats", "GET /stats", "Count the cards", s.stats)
	route(s, "diagnostics", "GET /diagnostics", "List what is wrong, and how to mend it", s.diagnostics)
	route(s, "attention", "GET /attention", "List what needs a person, worst first", s.attention)
	route(s, "retry-cause", "POST /causes/{cause}/retry", "Try one card that is blocked for a cause, and then the rest", s.retry)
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
	report, err := Diagnose(ctx, s.store, s.home, s.host)
	if err != nil {
		return wire.Diagnostics{}, err
	}
	return wire.FromReport(report), nil
}

// Diagnose gathers what the store, the dispatcher and the disk have to say.
func Diagnose(ctx context.Context, s *store.Store, home config.Home, host Host) (health.Report, error) {
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return health.Report{}, err
	}
	snapshot.Dispatcher, snapshot.BackupError = host.DispatcherStatus(), host.BackupError()
	snapshot.Disk.Free, snapshot.Disk.Total, _ = home.DiskSpace() // what is not known is not low
	return health.Diagnose(redact.Snapshot(ctx, snapshot)), nil
}

func (s *server) attention(ctx context.Context, in *Paging) (wire.Page[wire.Item], error) {
	items, err := s.store.Attention(ctx, store.AttentionLimits{Items: int(min(in.Cursor, math.MaxInt32)) + in.toFetch(), Cards: limit.Batch})
	return pageFrom(*in, redact.Items(ctx, items), wire.FromItem), err
}

type retryInput struct {
	Cause string `path:"cause"`
	Body  *wire.Retry
}

func (s *server) retry(ctx context.Context, in *retryInput) (wire.Retried, error) {
	retried, err := s.store.Tasks.Retry(ctx, task.ParseCause(in.Cause), access.CallerOf(ctx).Name, task.Retry(wire.OrZero(in.Body)))
	return wire.Retried{Count: retried.Cards, Trial: wire.OrNull(retried.Trial)}, err
}

func (s *server) reload(context.Context, *none) (wire.Reloaded, error) {
	err := s.host.Reload()
	return wire.Reloaded{Profiles: append([]string{}, s.store.Policy().ProfileNames()...)}, err
}

func (s *server) signInLink(ctx context.Context, _ *none) (wire.SignInLink, error) {
	code, err := s.store.Tokens.NewLink(ctx, access.CallerOf(ctx).Name)
	return wire.SignInLink{
		URL:       wire.SignInURL(s.host.URL(), code),
		ExpiresAt: wire.Unix(time.Now().Add(store.LinkLifetime).Unix()),
	}, err
}
