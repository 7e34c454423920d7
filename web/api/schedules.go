package api

import (
	"context"

	"andon/internal/wire"
)

func (s *server) scheduleRoutes() {
	route(s, "list-schedules", "GET /schedules", "List schedules, with their last and next times", s.listSchedules)
}

func (s *server) listSchedules(ctx context.Context, in *Paging) (wire.Page[wire.Schedule], error) {
	schedules, err := s.store.Schedules.List(ctx)
	if err != nil {
		return wire.Page[wire.Schedule]{}, err
	}
	return pageByOffset(*in, schedules, wire.FromSchedule), nil
}
