package task

import (
	"cmp"
	"time"

	"andon/internal/fault"
)

// Stuck reports whether something keeps the run from closing, such as a frozen keeper or a process that has escaped.
// Its card cannot run again meanwhile.
func (r *Run) Stuck() bool {
	return r != nil && r.Problem != ""
}

// RecordProblem records why the card's run is stuck, or with "" that it no longer is.
func RecordProblem(problem string) Action {
	return func(c *Change) error {
		c.Run.setProblem(problem, c.Now)
		return nil
	}
}

func (r *Run) setProblem(problem string, now time.Time) {
	r.Problem = problem
	if problem == "" {
		r.StuckAt = time.Time{}
	} else {
		r.StuckAt = cmp.Or(r.StuckAt, now)
	}
}

// Kill orders whatever is left of a stuck run to be killed. It does not move the card: the run closes with its worker's
// verdict, or else as interrupted, and the usual rules then apply.
func Kill(c *Change) error {
	if !c.Run.Stuck() {
		return fault.New(fault.Conflict,
			"cannot kill %s: it has no stuck run; reclaim or block stops a worker", c.Task.ID)
	}
	if c.Run.StopReason == "" {
		c.Run.StopReason = Interrupted
		c.Run.StoppedBy = c.Actor
	}
	c.recordForRun(EventKilled, Detail{Error: c.Run.Problem})
	return nil
}
