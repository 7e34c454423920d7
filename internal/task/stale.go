package task

import "time"

// Instant is one reading of two clocks.
type Instant struct {
	Wall  time.Time
	Awake time.Duration // monotonic: it never jumps, and stands still while the machine sleeps
}

// Clocks that part by more than this were set, or the machine slept.
const clockSlack = 2 * time.Second

// Vigil measures a run's age and silence, counting only time in which it could have been heard.
type Vigil struct {
	age, silence time.Duration
	heartbeat    time.Time
	last         Instant
}

// NewVigil starts to watch a run. Whatever silence came before does not count.
func NewVigil(run Run, now Instant) *Vigil {
	return &Vigil{age: run.Duration(now.Wall), heartbeat: run.HeartbeatAt, last: now}
}

// Stale takes another look at the run, and reports whether it should be stopped.
func (v *Vigil) Stale(run Run, p *Policy, now Instant) bool {
	passed := now.Awake - v.last.Awake
	jumped := (now.Wall.Sub(v.last.Wall) - passed).Abs() > clockSlack
	v.age += passed
	v.silence += passed
	if jumped || !run.HeartbeatAt.Equal(v.heartbeat) {
		v.silence = 0
	}
	v.heartbeat, v.last = run.HeartbeatAt, now
	return p.StaleTimeout > 0 && run.OwesHeartbeats() && v.age >= p.StaleTimeout && v.silence >= p.HeartbeatTimeout
}

// OwesHeartbeats reports whether the run's silence means trouble.
// A worker that has given its verdict will be stopped anyway, and so will a script or a check with a time limit.
func (r Run) OwesHeartbeats() bool {
	return r.Live() && (r.Verdict == "" || r.Checked) && (!r.SpeaksByOutput() || r.MaxRuntime == 0)
}

// SpeaksByOutput reports whether any output is a heartbeat, as for a script or a check.
func (r Run) SpeaksByOutput() bool {
	return r.Completion == ByExit || (r.Checked && r.Verdict.ClaimsSuccess())
}

// LastHeard is when the run last showed that it was alive.
func (r Run) LastHeard() time.Time {
	if r.HeartbeatAt.IsZero() {
		return r.StartedAt
	}
	return r.HeartbeatAt
}

// HeardOutput counts a script's output, or an agent's work, as a heartbeat.
func HeardOutput(at time.Time) Action {
	return func(c *Change) error {
		c.Run.HeartbeatAt = at
		return nil
	}
}

// StopAsStale orders the run's worker to stop, unless it has spoken since it was last seen.
func StopAsStale(seen Run) Action {
	return func(c *Change) error {
		if c.Run.OwesHeartbeats() && c.Run.HeartbeatAt.Equal(seen.HeartbeatAt) {
			c.Run.Stop = Stale
		}
		return nil
	}
}
