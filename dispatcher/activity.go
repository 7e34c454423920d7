package dispatcher

import (
	"context"
	"time"

	"andon/internal/rundir"
	"andon/internal/task"
)

// recordActivity records a script's latest output, or an agent's latest work, as a heartbeat.
// An agent's progress goes in the same write.
func (d *Dispatcher) recordActivity(ctx context.Context, run task.Run) (task.Run, error) {
	dir := d.home.RunDir(run)
	at, err := lastActivity(dir, run)
	if err != nil {
		return run, err
	}
	var actions []task.Action
	// The store keeps times in whole milliseconds.
	if at.UnixMilli() > run.HeartbeatAt.UnixMilli() {
		actions = append(actions, task.RecordOutput(time.UnixMilli(at.UnixMilli())))
	}
	if run.Agent != "" {
		if progress, found := dir.Progress(); found && !run.Shows(progress) {
			actions = append(actions, task.RecordProgress(progress))
		}
	}
	if len(actions) == 0 {
		return run, nil
	}
	return d.store.Runs.Apply(ctx, run, task.InOrder(actions...))
}

// lastActivity returns the zero time if the run's folder shows nothing that counts as a heartbeat.
func lastActivity(dir rundir.Dir, run task.Run) (time.Time, error) {
	switch {
	case run.OutputIsHeartbeat():
		log, err := dir.Log()
		if err != nil {
			return time.Time{}, err
		}
		return log.WrittenAt, nil
	case run.Agent != "":
		return dir.LastHeartbeat()
	default:
		return time.Time{}, nil
	}
}
