package dispatcher

import (
	"context"
	"errors"

	"andon/dispatcher/worktree"
	"andon/internal/rundir"
	"andon/internal/task"
)

// Act applies a person's action to a card. Before an action makes a card done, whatever they have left in its worktree
// is committed, so that its branch and its children have the work as they finished it.
func (d *Dispatcher) Act(ctx context.Context, id task.ID, actor string, action task.Action) (task.Card, error) {
	card, err := d.store.Tasks.Apply(ctx, id, actor, task.UnlessEditsComeFirst(action))
	if !errors.Is(err, task.ErrEditsComeFirst) {
		return card, err
	}
	history, err := d.store.Tasks.History(ctx, id)
	if err != nil {
		return task.Card{}, err
	}
	run, _ := history.LastChanges()
	git := d.gitFor(history.Card)
	edits, err := d.commitEdits(ctx, history, d.home.RunDir(run), git)
	if ctx.Err() != nil {
		return task.Card{}, ctx.Err()
	}
	if err != nil {
		edits = task.Committed{Error: git.Secrets.Mask(err.Error())}
	}
	return d.store.Tasks.Amend(ctx, run, actor, edits, task.AfterEdits(history.Changes, edits, action))
}

// commitEdits returns changes only if a person has added to the card's work. It then replaces the diffs in dir.
func (d *Dispatcher) commitEdits(
	ctx context.Context, history task.History, dir rundir.Dir, git worktree.Git,
) (task.Committed, error) {
	if history.Changes == nil {
		return task.Committed{}, nil
	}
	// Past work, a job is about the work where it was done, whatever the card's settings have become.
	history.Stage = task.StageReview
	gitJob, err := d.gitJob(ctx, d.store.Policy(), history, dir, git)
	if err != nil {
		return task.Committed{}, err
	}
	job := worktree.Job{GitJob: *gitJob, Git: git}
	finished, err := job.CommitEdits(ctx, func() bool {
		card, err := d.store.Tasks.Get(ctx, history.ID)
		return err == nil && card.OpenRun == 0
	})
	if err != nil {
		return task.Committed{}, err
	}
	return storeDiffs(ctx, job, dir, finished)
}
