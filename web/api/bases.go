package api

import (
	"context"
	"strings"

	"andon/internal/task"
	"andon/internal/wire"
)

func (s *server) baseRoutes() {
	route(s, "list-bases", "GET /bases", "List the base branches in which cards cannot land", s.listBases)
	route(s, "retry-base", "POST /bases/{id}/retry",
		"Let a base's cards try to land again, and return the base as it was", s.retryBase)
}

func (s *server) listBases(ctx context.Context, in *Paging) (wire.Page[wire.Base], error) {
	bases, err := s.store.Bases.List(ctx)
	if err != nil {
		return wire.Page[wire.Base]{}, err
	}
	return pageByOffset(*in, bases, wire.FromBase), nil
}

type baseInput struct {
	ID string `path:"id" example:"b_5d41402a"`
}

func (s *server) retryBase(ctx context.Context, in *baseInput) (wire.Base, error) {
	id := task.BaseID(strings.ToLower(strings.TrimSpace(in.ID)))
	base, err := s.store.Bases.Retry(ctx, id, actorOf(ctx), "")
	if err != nil {
		return wire.Base{}, err
	}
	return wire.FromBase(base), nil
}
