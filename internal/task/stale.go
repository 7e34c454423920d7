package task

import "time"

// ClockReading is one reading of two clocks.
type ClockReading struct {
	Wall  time.Time
	Awake time.Duration // monotonic: it never jumps, and stands still while the machine sleeps
}

// Clocks that part by more than this were set, or the machine slept.
const clockSlack = 2 * time.Second

// StaleDetector measures a run's age and silence, counting only time in which it could have been heard.
type StaleDetector struct {
	age, silence time.Duration
	heartbeat    time.Time
	last         ClockReading
}

// NewStaleDetector starts to watch a run. Whatever silence came before does not count.
func NewStaleDetector(run Run, now ClockReading) *StaleDetector {
	return &StaleDetector{age: run.Duration(now.Wall), heartbeat: run.HeartbeatAt, last: now}
}

// Stale takes another look at the run, and reports whether it should be stopped.
func (v *StaleDetector) Stale(run Run, p *Policy, now ClockReading) bool {
	passed := now.Awake - v.last.Awake
	jumped := (now.Wall.Sub(v.last.Wall) - passed).Abs() > clockSlack
	v.age += passed
	v.silence += passed
	if jumped || !run.HeartbeatAt.Equal(v.heartbeat) {
		v.silence = 0
	}
	v.heartbeat, v.last = run.HeartbeatAt, now
	return p.StaleTimeout > 0 && run.NeedsHeartbeats() && v.age >= p.StaleTimeout && v.silence >= p.HeartbeatTimeout
}

// NeedsHeartbeats reports whether the run's silence means trouble.
// A worker that has given its verdict will be stopped anyway, and so will a script or a check with a time limit.
func (r Run) NeedsHeartbeats() bool {
	return r.Live() && (r.Verdict == "" || r.Checked) && (!r.OutputIsHeartbeat() || r.MaxRuntime == 0)
}

// OutputIsHeartbeat reports whether any output is a heartbeat, as for a script or a check.
func (r Run) OutputIsHeartbeat() bool {
	return r.Completion == ByExit || (r.Checked && r.Verdict.ClaimsSuccess())
}

// LastSignOfLife is when the run last showed that it was alive.
func (r Run) LastSignOfLife() time.Time {
	if r.HeartbeatAt.IsZero() {
		return r.StartedAt
	}
	return r.HeartbeatAt
}

// RecordOutput counts a script's output, or an agent's work, as a heartbeat.
func RecordOutput(at time.Time) Action {
	return func(c *Change) error {
		c.Run.HeartbeatAt = at
		return nil
	}
}

// StopAsStale orders the run's worker to stop, unless it has spoken since it was last seen.
func StopAsStale(seen Run) Action {
	return func(c *Change) error {
		if c.Run.NeedsHeartbeats() && c.Run.HeartbeatAt.Equal(seen.HeartbeatAt) {
			c.Run.Stop = Stale
		}
		return nil
	}
}
