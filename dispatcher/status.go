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

// statusTracker collects what the dispatcher's goroutines report about their progress.
type statusTracker struct {
	mu        sync.Mutex
	lastPass  time.Time
	busySince time.Time // busySince is zero between passes.
	failing   map[*retriedStep]error
}

// retriedStep identifies one call to [Dispatcher.retry]. Several runs can be at a step of the same name.
type retriedStep struct {
	name string
}

func (s *statusTracker) startPass() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busySince = time.Now()
}

func (s *statusTracker) endPass() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastPass = time.Now()
	s.busySince = time.Time{}
}

func (s *statusTracker) setFailure(step *retriedStep, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failing == nil {
		s.failing = map[*retriedStep]error{}
	}
	s.failing[step] = err
}

func (s *statusTracker) clearFailure(step *retriedStep) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.failing, step)
}

// DispatcherStatus reports the dispatcher's progress, and one of the steps that keep failing, if there are any.
func (d *Dispatcher) DispatcherStatus() health.DispatcherStatus {
	s := &d.status
	s.mu.Lock()
	defer s.mu.Unlock()
	status := health.DispatcherStatus{LastPassAt: s.lastPass}
	if !s.busySince.IsZero() {
		status.BusyFor = time.Since(s.busySince)
	}
	for step, err := range s.failing {
		// Choosing the message that sorts last keeps the answer stable, whatever the order of the map.
		message := step.name + " keeps failing: " + err.Error()
		if message > status.StepError {
			status.StepError = message
			status.DiskFull = errors.Is(err, syscall.ENOSPC)
		}
	}
	return status
}

// retry repeats a step that must not be skipped, for example on a full disk, until it succeeds or finds that its run is
// already over. It returns false if ctx ends first. It logs the first error, and shows the latest in the status.
func (d *Dispatcher) retry(ctx context.Context, name string, try func() error) bool {
	step := &retriedStep{name: name}
	defer d.status.clearFailure(step)
	first := true
	err := wait.Retry(ctx, func() error {
		err := try()
		if err == nil || errors.Is(err, task.ErrRunOver) {
			return nil
		}
		if first && ctx.Err() == nil {
			slog.Error(name+" failed, and is tried again every second", "error", err)
		}
		first = false
		d.status.setFailure(step, err)
		return err
	})
	return err == nil
}
