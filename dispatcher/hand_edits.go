package dispatcher

import (
	"context"
	"errors"

	"andon/dispatcher/worktree"
	"andon/internal/task"
)

// Act applies a person's action to a card. Before an action makes a card done, whatever they have left in its worktree
// is committed, so that its branch and its children have the work as they finished it.
func (d *Dispatcher) Act(ctx context.Context, id task.ID, actor string, action task.Action) (task.Card, error) {
	card, err := d.store.Tasks.Apply(ctx, id, actor, task.UnlessEditsComeFirst(action))
	if !errors.Is(err, task.ErrEditsComeFirst) {
		return card, err
	}
	if card, err = d.store.Tasks.Get(ctx, id); err != nil {
		return task.Card{}, err
	}
	return d.store.Tasks.Apply(ctx, id, actor, task.AfterEdits(d.commitEdits(ctx, card), action))
}

func (d *Dispatcher) commitEdits(ctx context.Context, card task.Card) task.Committed {
	gitJob, hasWorktree := card.GitJobForEdits()
	if !hasWorktree {
		return task.Committed{}
	}
	gitJob.Worktree = d.home.WorktreeNamedLike(gitJob.Worktree)
	job := worktree.Job{GitJob: gitJob, Git: d.gitFor(card)}
	leftOut, err := job.CommitEdits(ctx, func() bool {
		now, err := d.store.Tasks.Get(ctx, card.ID)
		return err == nil && now.OpenRun == 0
	})
	if err != nil {
		return task.Committed{Error: job.Secrets.Mask(err.Error())}
	}
	return task.Committed{LeftOut: leftOut}
}
