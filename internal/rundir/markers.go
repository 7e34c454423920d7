package rundir

import (
	"os"
	"time"

	"andon/internal/task"
)

// touch creates an empty file, or updates its modification time.
func (d Dir) touch(name string) error {
	return os.WriteFile(d.path(name), nil, 0o600)
}

// MarkVerdict records the run's verdict for its keeper, which uses it to decide whether to run the check and the
// stop_command. It is a file because the keeper may not read an order if the worker exits right after it.
func (d Dir) MarkVerdict(run task.Run) error {
	if run.Verdict == "" {
		return nil
	}
	err := d.touch("verdict." + string(run.Verdict))
	if run.HasCheck {
		return err
	}
	// Without a check, a failure here only causes an unnecessary stop_command.
	return nil
}

// Verdict returns the verdict that was marked, or "".
func (d Dir) Verdict() task.Outcome {
	for _, outcome := range task.Outcomes {
		if _, err := os.Stat(d.path("verdict." + string(outcome))); err == nil {
			return outcome
		}
	}
	return ""
}

// TouchHeartbeat records that an agent has just done some work.
func (d Dir) TouchHeartbeat() error {
	return d.touch("heartbeat")
}

// LastHeartbeat returns when an agent last did some work, or the zero time.
func (d Dir) LastHeartbeat() (time.Time, error) {
	info, err := os.Stat(d.path("heartbeat"))
	if err != nil {
		return time.Time{}, ignoreMissing(err)
	}
	return info.ModTime(), nil
}
