package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wait"
	"andon/internal/wire"
	"andon/store"
)

// retentionCheckInterval is how often the server checks whether the daily collection is due, or retries one.
const retentionCheckInterval = time.Hour

// runRetention runs gc once a day while config.yaml sets a retention, until ctx ends.
func (d *Dispatcher) runRetention(ctx context.Context) {
	reloads := d.store.Listen(store.TopicPolicy)
	defer reloads.Close()
	wait.Loop(ctx, reloads.C, func() <-chan time.Time {
		next, err := d.applyRetention(ctx, d.store.Policy().Retention)
		if errors.Is(err, context.Canceled) || ctx.Err() != nil {
			return nil // The server is stopping, or a reload is about to start the next step.
		}
		var evidence string
		if err != nil {
			slog.Error("the daily gc failed", "error", err)
			evidence = err.Error()
		}
		// A problem that cannot be stored is listed all the same.
		_ = d.store.SetServerProblem(ctx, health.Retention, evidence)
		return time.After(next)
	})
}

// applyRetention runs the day's collection if it is due. It returns how long to wait before the next check.
func (d *Dispatcher) applyRetention(ctx context.Context, retention time.Duration) (time.Duration, error) {
	if retention == 0 {
		return retentionCheckInterval, nil
	}
	state, err := d.store.RetentionState(ctx)
	if err != nil {
		return retentionCheckInterval, err
	}
	state = state.At(time.Now())
	if state.IsDue(retention) {
		state.Applied = 0
		err = d.collectDaily(ctx, retention, state.Clock.Add(-retention))
		if err == nil {
			state.Applied = retention
		}
		// The state is saved after a failure too, so that one folder that cannot be removed does not stop the clock.
		err = errors.Join(err, d.store.SetRetentionState(context.WithoutCancel(ctx), state))
	}
	return min(retentionCheckInterval, time.Until(state.NextDay())), err
}

// whileRetentionIs returns a context that ends when a reload sets another retention.
func (d *Dispatcher) whileRetentionIs(
	ctx context.Context, retention time.Duration,
) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	reloads := d.store.Listen(store.TopicPolicy)
	go func() {
		defer reloads.Close()
		wait.Loop(ctx, reloads.C, func() <-chan time.Time {
			if d.store.Policy().Retention != retention {
				cancel()
			}
			return nil
		})
	}()
	return ctx, cancel
}

// collectDaily runs gc and logs its result. It stops early if a person corrects the retention meanwhile.
func (d *Dispatcher) collectDaily(ctx context.Context, retention time.Duration, before time.Time) error {
	ctx, cancel := d.whileRetentionIs(ctx, retention)
	defer cancel()
	collected, err := d.cleanUp(ctx, task.CutoffsAt(before), store.Cleanup{KeepImported: true})
	slog.Info("the daily gc ran", "before", before.Format(time.RFC3339), "result", collected.Describe(),
		"folders_kept", len(collected.Kept))
	if err != nil {
		return err
	}
	failed := slices.DeleteFunc(collected.Kept, func(k wire.Kept) bool { return !k.Failed })
	if len(failed) > 0 {
		return fmt.Errorf("%s could not be removed, such as %s: %s",
			text.Count(len(failed), "folder"), failed[0].Path, failed[0].Reason)
	}
	return nil
}
