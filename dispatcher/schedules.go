package dispatcher

import (
	"context"
	"time"

	"andon/internal/wait"
	"andon/store"
)

// runSchedules creates the card of each schedule when it is due, until ctx ends.
func (d *Dispatcher) runSchedules(ctx context.Context) {
	changes := d.store.Listen(store.TopicPolicy | store.TopicSchedules)
	defer changes.Close()
	wait.Loop(ctx, changes.C, func() <-chan time.Time {
		var next time.Time
		d.retry(ctx, "creating a schedule's card", func() (err error) {
			next, err = d.store.Schedules.Tick(ctx)
			return err
		})
		return wait.At(next)
	})
}
