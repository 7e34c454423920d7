package dispatcher

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"time"

	"andon/dispatcher/worktree"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/store"
)

// retryRefusedBases tries each forge that has refused access again, at the start and after each reload of the
// configuration, until ctx ends. Those are the moments at which a token or an address may have been fixed.
func (d *Dispatcher) retryRefusedBases(ctx context.Context) {
	reloads := d.store.Listen(store.TopicPolicy)
	defer reloads.Close()
	wait.Loop(ctx, reloads.C, func() <-chan time.Time {
		d.forgetRefusals(ctx)
		return nil
	})
}

// forgetRefusals lets each forge that has refused access be tried again.
func (d *Dispatcher) forgetRefusals(ctx context.Context) {
	d.retry(ctx, "trying a forge again", func() error {
		bases, err := d.basesWith(ctx, task.ForgeRefuses)
		for _, base := range bases {
			if err := d.store.Bases.Forget(ctx, base); err != nil {
				return err
			}
		}
		return err
	})
}

func (d *Dispatcher) basesWith(ctx context.Context, kind task.TroubleKind) ([]task.Base, error) {
	all, err := d.store.Bases.List(ctx)
	var bases []task.Base
	for _, base := range all {
		if base.Trouble.Kind == kind {
			bases = append(bases, base.Base)
		}
	}
	return bases, err
}

// fetchFailingBases keeps fetching each remote base that fails its check, until ctx ends. Its cards wait for it to
// move, and nothing else would show that someone has pushed a fix.
func (d *Dispatcher) fetchFailingBases(ctx context.Context) {
	changes := d.store.Listen(store.TopicBases)
	defer changes.Close()
	wait.Loop(ctx, changes.C, func() <-chan time.Time {
		var bases []task.Base
		d.retry(ctx, "listing the bases that fail their check", func() (err error) {
			bases, err = d.basesWith(ctx, task.BaseFailsCheck)
			return err
		})
		if len(bases) == 0 || wait.Sleep(ctx, d.store.Policy().PollInterval) != nil {
			return nil
		}
		var fetches sync.WaitGroup
		for _, base := range bases {
			fetches.Go(func() {
				if err := d.fetchBase(ctx, base); err != nil && ctx.Err() == nil {
					slog.Warn("could not fetch a base", "branch", base.Trouble.Branch, "error", err)
				}
			})
		}
		fetches.Wait()
		return time.After(0)
	})
}

const fetchTimeout = 5 * time.Minute

// fetchBase fetches a base as the first of its waiting cards would, if that lands by pull request.
func (d *Dispatcher) fetchBase(ctx context.Context, base task.Base) error {
	waiting, err := d.store.Bases.Waiting(ctx, base.ID, 1)
	if len(waiting) == 0 || err != nil {
		return err
	}
	card, err := d.store.Tasks.Get(ctx, waiting[0].ID)
	if err != nil || card.LandMode != task.LandPR || card.Changes == nil {
		return err
	}
	forge := d.store.Policy().ProfileOf(card.Task).Forge
	job := worktree.Job{Git: d.gitFor(card), ForgeToken: os.Getenv(forge.TokenEnv), GitJob: task.GitJob{
		Location: card.Changes.Location,
		Worktree: d.home.WorktreeNamedLike(card.Changes.Worktree),
		Forge:    forge,
	}}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	return job.FetchBase(ctx, base.Trouble.Branch)
}
