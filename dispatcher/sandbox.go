package dispatcher

import (
	"andon/internal/rundir"
	"andon/internal/task"
)

// sandboxFor returns how a run is to be confined, or nil if it is not.
func (d *Dispatcher) sandboxFor(run task.Run, profile task.Profile) *rundir.Sandbox {
	if !run.Sandboxed {
		return nil
	}
	return &rundir.Sandbox{SandboxSettings: profile.Sandbox, DataFolder: string(d.home)}
}
