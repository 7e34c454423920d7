package dispatcher

import (
	"context"
	"time"

	"andon/store"
)

// keepSchedules makes their cards as they come due, until ctx ends.
func (d *Dispatcher) keepSchedules(ctx context.Context) {
	reloads := d.store.Listen(store.TopicPolicy)
	defer reloads.Close()
	for {
		var next time.Time
		d.persist(ctx, "making a schedule's card", func() (err error) {
			next, err = d.store.Schedules.Tick(ctx)
			return err
		})
		var due <-chan time.Time
		if !next.IsZero() {
			due = time.After(min(time.Until(next), time.Minute)) // timers stand still while the machine sleeps
		}
		select {
		case <-ctx.Done():
			return
		case <-reloads.C:
		case <-due:
		}
	}
}
