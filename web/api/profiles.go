package api

import (
	"context"

	"andon/internal/access"
	"andon/internal/task"
	"andon/internal/wire"
)

func (s *server) profileRoutes() {
	route(s, "list-profiles", "GET /profiles", "List profiles, with how each stands", s.listProfiles)
	route(s, "pause-profile", "POST /profiles/{name}/pause", "Start no more of a profile's cards", s.steerProfile(task.Pause))
	route(s, "resume-profile", "POST /profiles/{name}/resume", "End a profile's pause, halt or hold", s.steerProfile(task.Resume))
	route(s, "list-schedules", "GET /schedules", "List schedules, with their last and next times", s.listSchedules)
	route(s, "pause-board", "POST /dispatcher/pause", "Start no more cards", s.steerBoard(task.Pause))
	route(s, "resume-board", "POST /dispatcher/resume", "End the board's pause", s.steerBoard(task.Resume))
}

func (s *server) listProfiles(ctx context.Context, in *Paging) (wire.Page[wire.Profile], error) {
	list, err := s.store.Profiles.List(ctx)
	return pageFrom(*in, list, wire.FromProfile), err
}

func (s *server) steerProfile(action task.GuardAction) func(context.Context, *NamePath) (wire.Profile, error) {
	return func(ctx context.Context, in *NamePath) (wire.Profile, error) {
		steered, err := s.store.Profiles.Apply(ctx, in.Name, access.CallerOf(ctx).Name, action)
		return wire.FromProfile(steered.ProfileStatus), err
	}
}

func (s *server) steerBoard(action task.GuardAction) func(context.Context, *none) (wire.Board, error) {
	return func(ctx context.Context, _ *none) (wire.Board, error) {
		steered, err := s.store.Profiles.ApplyToBoard(ctx, access.CallerOf(ctx).Name, action)
		if err != nil {
			return wire.Board{}, err
		}
		tally, err := s.store.Overview(ctx)
		return wire.Board{Paused: steered.State == task.Paused, Running: tally.Running}, err
	}
}

func (s *server) listSchedules(ctx context.Context, in *Paging) (wire.Page[wire.Schedule], error) {
	list, err := s.store.Schedules.List(ctx)
	return pageFrom(*in, list, wire.FromSchedule), err
}
