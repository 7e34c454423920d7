package delivery

import (
	"context"
	"time"

	"andon/store"
)

// followMailServer halts and resumes the subscriptions to mailto: addresses as config.yaml loses and gains its
// mail server, until ctx ends.
func (s *Service) followMailServer(ctx context.Context) {
	reloads := s.store.Listen(store.TopicPolicy)
	defer reloads.Close()
	repeat(ctx, "checking the subscriptions to mail", reloads.C, func() (time.Time, error) {
		return time.Time{}, s.store.Subscriptions.FollowMailServer(ctx)
	})
}
