package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/store"
)

// troubleInterval is how often a base that has trouble is looked at.
const troubleInterval = 2 * time.Second

// watchBases lets cards land again as soon as a base's trouble may be over, until ctx ends.
// It costs nothing while no base has any.
func (d *Dispatcher) watchBases(ctx context.Context) {
	changes := d.store.Listen(store.TopicBases)
	defer changes.Close()
	wait.Loop(ctx, changes.C, func() <-chan time.Time {
		bases, err := d.store.Bases.List(ctx)
		for _, base := range bases {
			if d.troubleMayBeOver(ctx, base) {
				err = errors.Join(err, d.store.Bases.Forget(ctx, base.Base))
			}
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("could not check on a base", "error", err)
		}
		if err == nil && len(bases) == 0 {
			return nil
		}
		return time.After(troubleInterval)
	})
}

func (d *Dispatcher) troubleMayBeOver(ctx context.Context, base health.TroubledBase) bool {
	if base.Waiting == 0 && base.MayBeForgotten(time.Now()) {
		return true
	}
	if base.Trouble.IsForge() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, locateTimeout)
	defer cancel()
	// If git cannot tell, the row stays, and its button lets a landing find out why.
	state, err := d.gitFor(task.Card{}).TroubleState(ctx, base.Trouble)
	return err == nil && state != base.Trouble.State
}
