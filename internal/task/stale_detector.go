package task

import "time"

// ClockReading is a reading of the wall clock and the monotonic clock, taken at the same moment.
type ClockReading struct {
	Wall time.Time
	// Monotonic is the reading of the monotonic clock, which never jumps and stands still while the machine sleeps.
	Monotonic time.Duration
}

// maxClockDrift is how far the two clocks may disagree between readings.
// A larger difference means that the wall clock was set, or that the machine slept.
const maxClockDrift = 2 * time.Second

// RunPollInterval is how often the server checks on an open run.
func (p *Policy) RunPollInterval() time.Duration {
	return min(5*time.Second, p.HeartbeatTimeout/4)
}

// minPause is the shortest gap between two checks that can count as a pause of the server.
const minPause = 500 * time.Millisecond

// StaleDetector measures a run's age, and how long it has gone without a heartbeat. It counts only the time in which
// a heartbeat could have arrived, so a restart or a pause of the server, a sleep or a change of the clock cannot make
// a run stale.
type StaleDetector struct {
	age           time.Duration
	silence       time.Duration
	lastHeartbeat time.Time
	lastReading   ClockReading
}

// NewStaleDetector starts to watch a run. The run's age so far counts, but its silence so far does not.
func NewStaleDetector(run Run, now ClockReading) *StaleDetector {
	return &StaleDetector{age: run.Duration(now.Wall), lastHeartbeat: run.HeartbeatAt, lastReading: now}
}

// Observe updates the measurements from the run's current state, and reports whether the run is stale.
func (d *StaleDetector) Observe(run Run, p *Policy, now ClockReading) bool {
	elapsed := now.Monotonic - d.lastReading.Monotonic
	clockJumped := (now.Wall.Sub(d.lastReading.Wall) - elapsed).Abs() > maxClockDrift
	serverPaused := elapsed > max(2*p.RunPollInterval(), minPause)
	d.age += elapsed
	d.silence += elapsed
	if clockJumped || serverPaused || !run.HeartbeatAt.Equal(d.lastHeartbeat) {
		d.silence = 0
	}
	d.lastHeartbeat = run.HeartbeatAt
	d.lastReading = now
	return p.StaleTimeout > 0 && run.NeedsHeartbeats() && d.age >= p.StaleTimeout && d.silence >= p.HeartbeatTimeout
}

// Excuse forgets the silence up to now, because Andon itself was holding the worker up.
func (d *StaleDetector) Excuse(now ClockReading) {
	d.age += now.Monotonic - d.lastReading.Monotonic
	d.silence = 0
	d.lastReading = now
}

// StopAsStale orders the worker to be stopped. The seen argument is the run as it was when it was found to be stale.
// If the run has had a heartbeat since then, or no longer needs one, the action does nothing.
func StopAsStale(seen Run) Action {
	return func(c *Change) error {
		if c.Run.NeedsHeartbeats() && c.Run.HeartbeatAt.Equal(seen.HeartbeatAt) {
			c.Run.StopReason = Stale
		}
		return nil
	}
}
