package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"slices"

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
	adopted := worktree.Job{GitJob: *job, Git: git}
	finished, err := adopted.Finish(ctx)
	if err != nil || finished.Missing {
		return err // If the worktree is gone, the stored diff may be all that is left of the work.
	}
	committed, err := storeDiffs(ctx, adopted, dir, finished)
	if err != nil {
		return err
	}
	_, err = d.store.Tasks.Amend(ctx, run, task.Dispatcher, committed, task.AdoptChanges(committed))
	return err
}

// rememberOthersSecrets protects the secrets of the cards whose work a job may have to commit, because the first
// release has left it uncommitted. Those are its parents, and the cards that it may take its branch from.
func (d *Dispatcher) rememberOthersSecrets(ctx context.Context, job task.GitJob) error {
	ids := slices.Clone(job.FinishedCards)
	for _, parent := range job.Parents {
		if parent.Changes.FromFirstRelease() {
			ids = append(ids, parent.Card)
		}
	}
	for _, id := range ids {
		card, err := d.store.Tasks.Get(ctx, id)
		if err != nil {
			return err
		}
		if card.Changes == nil || !card.Changes.FromFirstRelease() {
			continue
		}
		if err := d.gitFor(card).RememberSecrets(ctx, d.home.WorktreeNamedLike(card.Changes.Worktree)); err != nil {
			return err
		}
	}
	return nil
}
