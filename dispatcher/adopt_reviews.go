package dispatcher

import (
	"context"
	"errors"
	"log/slog"

	"andon/dispatcher/worktree"
	"andon/internal/task"
)

// adoptReviews commits the work of the cards that the first release has left in review, so that an approval is of
// a commit. A card for which that fails stays as it was, and its work is committed when a child or a landing needs it.
func (d *Dispatcher) adoptReviews(ctx context.Context) {
	ids, err := d.store.Tasks.UncommittedReviews(ctx)
	for _, id := range ids {
		err = errors.Join(err, d.adoptReview(ctx, id))
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("could not commit the work of a card in review", "error", err)
	}
}

func (d *Dispatcher) adoptReview(ctx context.Context, id task.ID) error {
	history, err := d.store.Tasks.History(ctx, id)
	if err != nil || history.Status != task.Review {
		return err
	}
	run, _ := history.LastChanges()
	dir := d.home.RunDir(run)
	history.Stage = task.StageWork
	git := d.gitFor(history.Card)
	job, err := d.gitJob(ctx, d.store.Policy(), history, dir, git)
	if job == nil || job.Previous == nil {
		return err
	}
	committed, err := finish(ctx, worktree.Job{GitJob: *job, Git: git}, dir, task.Exit{})
	if err != nil || committed.IsZero() {
		return err
	}
	return d.store.Tasks.AdoptChanges(ctx, run, committed)
}
