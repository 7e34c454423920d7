package dispatcher

import (
	"context"
	"time"

	"andon/internal/wait"
	"andon/store"
)

// keepSchedules makes their cards as they come due, until ctx ends.
func (d *Dispatcher) keepSchedules(ctx context.Context) {
	reloads := d.store.Listen(store.TopicPolicy)
	defer reloads.Close()
	wait.Loop(ctx, reloads.C, func() <-chan time.Time {
		var next time.Time
		d.persist(ctx, "making a schedule's card", func() (err error) {
			next, err = d.store.Schedules.Tick(ctx)
			return err
		})
		return wait.At(next)
	})
}
