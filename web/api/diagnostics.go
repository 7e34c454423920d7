package api

import (
	"context"

	"andon/internal/health"
	"andon/internal/wire"
	"andon/store"
	"andon/web/redact"
)

func (s *server) diagnosticRoutes() {
	route(s, "stats", "GET /stats", "Count the cards, and total the cost of a period", s.stats)
	route(s, "diagnostics", "GET /diagnostics", "List what is wrong, and how to fix it", s.diagnostics)
}

func (s *server) diagnostics(ctx context.Context, _ *noInput) (wire.Diagnostics, error) {
	report, err := Diagnose(ctx, s.store, s.host)
	if err != nil {
		return wire.Diagnostics{}, err
	}
	return wire.FromReport(report), nil
}

// Diagnose checks the state of the store and the dispatcher. The report is redacted for the caller of ctx.
func Diagnose(ctx context.Context, st *store.Store, host Host) (health.Report, error) {
	snapshot, err := st.Snapshot(ctx)
	if err != nil {
		return health.Report{}, err
	}
	snapshot.Dispatcher = host.DispatcherStatus()
	return health.Diagnose(redact.Snapshot(ctx, snapshot)), nil
}
