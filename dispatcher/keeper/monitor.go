package keeper

import (
	"context"
	"log/slog"
	"syscall"
	"time"

	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/wait"
)

// Monitor is the server's view of a run's keeper.
type Monitor struct {
	Dir    rundir.Dir
	Marker string

	// silence is how long the checks have found the same old pulse.
	silence   time.Duration
	lastPulse time.Time
	lastCheck time.Time
}

// find looks for the keeper in the process table, for when its lock says too little.
// It does not find a keeper of the first release.
func (m *Monitor) find() (keeper proc.Process, found bool) {
	processes, _ := proc.Find(proc.Marked(identity(m.Dir, m.Marker)...)) // The caller looks again later.
	if len(processes) == 0 {
		return proc.Process{}, false
	}
	return processes[0], true
}

// Exists reports whether the keeper is in the process table, whatever has happened to the run's folder.
func (m *Monitor) Exists() bool {
	_, found := m.find()
	return found
}

// Await returns once the keeper has ended. A free lock is not proof if the keeper has left no exit record,
// because the lock may have been deleted, and the keeper is then about to replace it.
func (m *Monitor) Await(ctx context.Context) error {
	return wait.Until(ctx, tick, func() (bool, error) {
		if err := m.Dir.AwaitKeeper(); err != nil {
			return false, err
		}
		return m.Dir.HasExit() || !m.Exists(), nil
	})
}

// Health is the state of a keeper.
type Health struct {
	// Known is false if the keeper has ended, or is of the first release, which reports nothing.
	Known bool
	// Frozen is true if the keeper has missed its pulse. Its worker may then be blocked through no fault of its own.
	Frozen bool
	// Problem says why the run cannot end without a person. It is usually empty.
	Problem string
	// Repairs grows whenever the keeper has put back deleted files, and so may have missed an order.
	Repairs int
}

// Check returns the keeper's health, and continues a keeper that a signal has paused. It is called at least once in
// each interval. A keeper that stays frozen for three intervals has a problem.
func (m *Monitor) Check(interval time.Duration) Health {
	state, _ := m.Dir.KeeperState() // A state that cannot be read has no pulse, which is handled below.
	health := Health{Known: true, Problem: state.Problem, Repairs: state.Repairs}
	// The server may have been paused too, so a late check counts as no more than a punctual one.
	m.silence += min(time.Since(m.lastCheck), interval)
	m.lastCheck = time.Now()
	if !state.Pulse.Equal(m.lastPulse) {
		m.lastPulse, m.silence = state.Pulse, 0
	}
	if time.Since(state.Pulse) <= maxTickDelay {
		return health
	}

	keeper, found := m.find()
	if !found {
		return Health{}
	}
	health.Frozen = true
	if keeper.Paused {
		slog.Warn("a keeper was paused by a signal, and is continued", "run", string(m.Dir), "pid", keeper.PID)
		keeper.Signal(syscall.SIGCONT)
	}
	if m.silence >= 3*max(interval, maxTickDelay) {
		health.Problem = "its keeper is frozen: " + names([]proc.Process{keeper})
	}
	return health
}

// Kill kills the keeper. Its run then ends as one that has lost its keeper.
func (m *Monitor) Kill() {
	if keeper, found := m.find(); found {
		keeper.Signal(syscall.SIGKILL)
	}
}
