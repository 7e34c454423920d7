package rundir

import (
	"os"
	"time"

	"andon/internal/task"
)

// A mark is an empty file. Unlike an order, it is there to be read however soon after it the worker exits.

func (d Dir) mark(name string) error {
	return os.WriteFile(d.path(name), nil, 0o600)
}

// MarkVerdict lets the keeper know that the worker has finished, and whether the run owes its check.
// With no check, a lost mark costs only a needless stop_command.
func (d Dir) MarkVerdict(run task.Run) error {
	if run.Verdict == "" {
		return nil
	}
	if err := d.mark("verdict." + string(run.Verdict)); run.Checked {
		return err
	}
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

// MarkWork notes that an agent has just done something.
func (d Dir) MarkWork() error {
	return d.mark("heartbeat")
}

// LastWork returns when it last did, or the zero time.
func (d Dir) LastWork() (time.Time, error) {
	info, err := os.Stat(d.path("heartbeat"))
	if err != nil {
		return time.Time{}, ignoreMissing(err)
	}
	return info.ModTime(), nil
}
