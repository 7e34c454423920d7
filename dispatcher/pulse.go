package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"andon/internal/health"
	"andon/internal/task"
)

// Pulse says how the dispatcher is doing.
func (d *Dispatcher) Pulse() health.Pulse {
	d.mu.Lock()
	defer d.mu.Unlock()
	pulse := health.Pulse{LastPass: d.lastPass}
	if !d.busySince.IsZero() {
		pulse.BusyFor = time.Since(d.busySince)
	}
	for trouble := range d.troubles {
		pulse.Trouble = max(pulse.Trouble, *trouble)
	}
	return pulse
}

func (d *Dispatcher) locked(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

// persist repeats a step that must not be lost, as on a full disk, until it works or ctx ends.
// Meanwhile its error shows in the pulse.
func (d *Dispatcher) persist(ctx context.Context, step string, try func() error) (done bool) {
	var trouble string
	defer d.locked(func() { delete(d.troubles, &trouble) })
	for {
		err := try()
		if err == nil || errors.Is(err, task.ErrRunOver) {
			return true
		}
		if trouble == "" && ctx.Err() == nil {
			slog.Error(step+" failed, and is tried again every second", "error", err)
		}
		d.locked(func() { trouble, d.troubles[&trouble] = step+" keeps failing: "+err.Error(), true })
		select {
		case <-ctx.Done():
			return false
		case <-time.After(time.Second):
		}
	}
}
