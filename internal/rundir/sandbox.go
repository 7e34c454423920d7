package rundir

import "andon/internal/task"

// Sandbox is what a keeper needs to confine a run.
type Sandbox struct {
	task.SandboxSettings
	// DataFolder is hidden, except for the parts that the run needs.
	DataFolder string
}
