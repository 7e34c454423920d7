package delivery

import (
	"context"
	"time"

	"andon/internal/wait"
	"andon/store"
)

// sampleDelay is how long after a change the backlogs are sampled, which also limits how often that happens.
const sampleDelay = 5 * time.Second

// sampleBacklogs records the backlogs for the subscriptions' charts until ctx ends. It sleeps while nothing changes.
func (s *Service) sampleBacklogs(ctx context.Context) {
	changes := s.store.Listen(store.TopicEvents | store.TopicDeliveries)
	defer changes.Close()
	repeat(ctx, "sampling the backlogs", changes.C, func() (time.Time, error) {
		if err := wait.Sleep(ctx, sampleDelay); err != nil {
			return time.Time{}, err
		}
		return time.Time{}, s.store.Subscriptions.SampleBacklogs(ctx)
	})
}
