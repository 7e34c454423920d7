package dispatcher

import (
	"context"
	"time"

	"andon/dispatcher/keeper"
	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/wait"
)

// An agent stores its conversation a moment after it has acted on it.
const (
	storeLag      = 5 * time.Second
	storeInterval = 200 * time.Millisecond
)

// CheckCommentsRead refuses the verdict of an agent whose model decided on it before it had read the latest comment.
// That happens when one reply of the model has two calls, of which the first brings the comment.
func (d *Dispatcher) CheckCommentsRead(ctx context.Context, id task.RunID) error {
	run, err := d.store.Runs.Get(ctx, id)
	if err != nil {
		return err
	}
	dir := d.home.RunDir(run)
	// Without this record, the conversation alone decides.
	if told, _ := dir.Told(); !run.TakesComments() || run.LastComment <= told.LastComment {
		return nil
	}
	name := task.NameComment(run.LastComment)
	limited, cancel := context.WithTimeout(ctx, storeLag)
	defer cancel()
	isRead := func() (bool, error) { return !keeper.AgentHasYetToRead(dir, name), nil }
	if wait.Until(limited, storeInterval, isRead) == nil {
		return nil
	}
	// This names the comment too, so the next verdict is accepted even if the other reply never reached the model.
	return fault.New(fault.Conflict, "your verdict was not recorded, because you gave it before you had read %s. "+
		"It is in the reply to another call, and in kanban_show: deal with it, and then give your verdict again", name)
}
