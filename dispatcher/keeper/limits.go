package keeper

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"andon/internal/rundir"
	"andon/internal/task"
)

// interruption is the reason why a run must end now. It is the cause of the keeper's context.
type interruption task.Ending

func (i interruption) Error() string {
	return "the run was ended: " + string(i)
}

// notifyOfTermination returns a channel that receives the signals which tell the keeper itself to end.
func notifyOfTermination() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	return signals
}

// enforceLimits returns a context that ends when the run must: on a stop order, on a signal, or at max_runtime.
// That limit is measured on the worker's clock, and covers all that the run does, from its checkout to its check.
func (k *keeper) enforceLimits(terminate <-chan os.Signal) context.Context {
	ctx, interrupt := context.WithCancelCause(context.Background())
	k.interrupt = interrupt
	maxRuntime := k.spec.MaxRuntime
	go func() {
		for {
			select {
			case <-k.ticks:
				if maxRuntime > 0 && k.clock.now() >= maxRuntime {
					interrupt(interruption(task.OutOfTime))
				}
			case <-terminate:
				interrupt(interruption(task.KeeperLost))
			case order := <-k.folder.orders:
				k.obey(order, interrupt)
			}
		}
	}()
	return ctx
}

func (k *keeper) obey(order rundir.Order, interrupt context.CancelCauseFunc) {
	switch order {
	case rundir.OrderStop:
		k.stopOrdered.Store(true)
		interrupt(interruption(task.Stopped))
	case rundir.OrderVerdict:
		select {
		case k.verdictGiven <- struct{}{}:
		default:
		}
	}
}

// interruptedBy returns how a run whose context has ended ends. It returns "" until then.
func interruptedBy(ctx context.Context) task.Ending {
	cause, _ := errors.AsType[interruption](context.Cause(ctx))
	return task.Ending(cause)
}
