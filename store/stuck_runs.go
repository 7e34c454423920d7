package store

import (
	"andon/internal/health"
	"andon/internal/task"
)

// isStuck selects the stuck runs. It scans only the open runs, of which there are few.
const isStuck = `outcome = '' AND problem != ''`

// stuckRuns lists the stuck runs, those that have been stuck longest first.
func (v *view) stuckRuns() ([]health.StuckRun, error) {
	runs, err := selectRows(v, bindRun, `FROM runs WHERE `+isStuck+` ORDER BY stuck_at, id`)
	if err != nil {
		return nil, err
	}
	return mapRows(runs, func(run task.Run) (health.StuckRun, error) {
		card, err := v.task(run.TaskID)
		return health.StuckRun{Card: card, Run: run}, err
	})
}

// raiseStuckRun raises attention if a change has left the card's run stuck.
func (t *tx) raiseStuckRun(old *task.Run, c *task.Change) error {
	if old.Stuck() || !c.Run.Stuck() {
		return nil
	}
	return t.raiseAttention(health.StuckRun{Card: c.Task, Run: *c.Run}.Item())
}
