package api

import (
	"context"

	"andon/internal/task"
	"andon/internal/wire"
	"andon/web/redact"
)

func (s *server) dispatcherRoutes() {
	route(s, "pause-board", "POST /dispatcher/pause", "Stop starting cards", s.boardAction(task.Pause))
	route(s, "resume-board", "POST /dispatcher/resume", "End the board's pause", s.boardAction(task.Resume))
	route(s, "reload", "POST /dispatcher/reload", "Apply config.yaml", s.reload)
}

// boardAction returns a handler that pauses or resumes the whole board.
func (s *server) boardAction(action task.GuardAction) handler[noInput, wire.Board] {
	return func(ctx context.Context, _ *noInput) (wire.Board, error) {
		result, err := s.store.Profiles.ApplyToBoard(ctx, actorOf(ctx), action)
		if err != nil {
			return wire.Board{}, err
		}
		overview, err := s.store.Overview(ctx)
		if err != nil {
			return wire.Board{}, err
		}
		return wire.Board{Paused: result.State == task.Paused, Running: overview.Running}, nil
	}
}

func (s *server) reload(ctx context.Context, _ *noInput) (wire.Reloaded, error) {
	if err := s.host.Reload(ctx); err != nil {
		return wire.Reloaded{}, redact.ReloadError(ctx, err)
	}
	return wire.Reloaded{Profiles: wire.OrEmpty(s.store.Policy().ProfileNames())}, nil
}
