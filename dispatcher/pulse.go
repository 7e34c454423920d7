package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"syscall"
	"time"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wait"
)

// vitals is what the dispatcher's goroutines note of how they are doing.
type vitals struct {
	mu        sync.Mutex
	lastPass  time.Time
	busySince time.Time
	troubles  map[*trouble]struct{}
}

// trouble is the latest failure of a step that is being tried again.
type trouble struct {
	words  string
	noRoom bool
}

func (v *vitals) note(change func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change()
}

// DispatcherStatus says how the dispatcher is doing.
func (d *Dispatcher) DispatcherStatus() health.DispatcherStatus {
	v := &d.vitals
	v.mu.Lock()
	defer v.mu.Unlock()
	pulse := health.DispatcherStatus{LastPass: v.lastPass}
	if !v.busySince.IsZero() {
		pulse.BusyFor = time.Since(v.busySince)
	}
	for t := range v.troubles {
		if t.words > pulse.Trouble { // any would do, if it is the same one each time
			pulse.Trouble, pulse.NoRoom = t.words, t.noRoom
		}
	}
	return pulse
}

// startPass notes that a pass is under way, until end is called.
func (v *vitals) startPass() (end func()) {
	v.note(func() { v.busySince = time.Now() })
	return func() {
		v.note(func() { v.lastPass, v.busySince = time.Now(), time.Time{} })
	}
}

// persist repeats a step that must not be lost, as on a full disk, until it works or ctx ends.
// Meanwhile its error shows in the pulse.
func (d *Dispatcher) persist(ctx context.Context, step string, try func() error) (done bool) {
	v, latest := &d.vitals, new(trouble)
	defer v.note(func() { delete(v.troubles, latest) })
	first := true
	err := wait.Retry(ctx, func() error {
		err := try()
		if err == nil || errors.Is(err, task.ErrRunOver) {
			return nil
		}
		if first && ctx.Err() == nil {
			slog.Error(step+" failed, and is tried again every second", "error", err)
		}
		first = false
		v.note(func() {
			*latest = trouble{words: step + " keeps failing: " + err.Error(), noRoom: errors.Is(err, syscall.ENOSPC)}
			v.troubles[latest] = struct{}{}
		})
		return err
	})
	return err == nil
}
