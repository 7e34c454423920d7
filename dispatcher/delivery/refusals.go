package delivery

import (
	"context"
	"log/slog"
	"time"

	"andon/internal/wait"
	"andon/store"
)

// refusalSaveInterval is the least time between two writes of the hooks' refusals, however many strangers call.
const refusalSaveInterval = 5 * time.Second

// saveRefusals stores the hooks' counts of refusals as they change, and once more when ctx ends.
func (s *Service) saveRefusals(ctx context.Context) {
	refusals := s.store.Listen(store.TopicUnsavedRefusals)
	defer refusals.Close()
	repeat(ctx, "saving the hooks' refusals", refusals.C, func() (time.Time, error) {
		err := s.store.Hooks.SaveRefusals(ctx)
		_ = wait.Sleep(ctx, refusalSaveInterval) // The loop notices by itself that ctx has ended.
		return time.Time{}, err
	})
	if err := s.store.Hooks.SaveRefusals(context.WithoutCancel(ctx)); err != nil {
		slog.Error("the hooks' latest refusals were not saved", "error", err)
	}
}
