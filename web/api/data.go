package api

import (
	"context"
	"path/filepath"
	"time"

	"andon/internal/fault"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) dataRoutes() {
	route(s, "backup", "POST /data/backup", "Copy the database to a file on the server's machine", s.backup)
	route(s, "gc", "POST /data/gc", "Remove the folders of finished cards, and old events", s.collect)
}

func (s *server) backup(ctx context.Context, in *withBody[wire.Backup]) (b wire.Backup, err error) {
	if b.File = in.Body.File; !filepath.IsAbs(b.File) {
		return b, fault.Field("file", "file must be an absolute path on the server's machine, such as /srv/backups/andon.db")
	}
	b.Size, err = store.Backup(ctx, s.home.Database(), b.File)
	return b, err
}

func (s *server) collect(ctx context.Context, in *withBody[*wire.Collect]) (wire.Collected, error) {
	request := wire.OrZero(in.Body)
	age, err := request.Age()
	if err != nil {
		return wire.Collected{}, err
	}
	before := time.Now().Add(-age)
	collected, err := s.host.Collect(ctx, before, request.DryRun)
	if err == nil {
		collected.Events, err = s.store.Events.Prune(ctx, before, request.DryRun)
	}
	return collected, err
}
