package api

import (
	"context"
	"path/filepath"
	"time"

	"andon/internal/fault"
	"andon/internal/wire"
	"andon/store"
	"andon/web/permit"
)

func (s *server) maintenanceRoutes() {
	route(s, "backup", "POST /data/backup", "Copy the database to a file on the server's machine", s.backup)
	route(s, "gc", "POST /data/gc", "Remove the folders of finished cards, and old events", s.collectGarbage)
}

func (s *server) backup(ctx context.Context, in *withBody[*wire.Backup]) (wire.Backup, error) {
	if err := permit.Backup(ctx, wire.OrZero(in.Body)); err != nil {
		return wire.Backup{}, err
	}
	file := wire.OrZero(in.Body).File
	if file == "" {
		return s.host.EnsureDailyBackup(ctx)
	}
	if !filepath.IsAbs(file) {
		return wire.Backup{}, fault.Field("file",
			"file must be an absolute path on the server's machine, such as /srv/backups/andon.db")
	}
	s.home.MarkBackup()
	size, err := store.Backup(ctx, s.home.Database(), file)
	if err != nil {
		return wire.Backup{}, err
	}
	return wire.Backup{File: file, Size: size}, nil
}

func (s *server) collectGarbage(ctx context.Context, in *withBody[*wire.Collect]) (wire.Collected, error) {
	if err := permit.Collect(ctx, s.store, wire.OrZero(in.Body)); err != nil {
		return wire.Collected{}, err
	}
	return CollectGarbage(ctx, s.host, wire.OrZero(in.Body))
}

// CollectGarbage removes the folders of finished cards, and old events.
func CollectGarbage(ctx context.Context, host Host, request wire.Collect) (wire.Collected, error) {
	cutoffs, err := request.Cutoffs(time.Now())
	if err != nil {
		return wire.Collected{}, err
	}
	return host.Collect(ctx, cutoffs, request.DryRun)
}
