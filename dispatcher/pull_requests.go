package dispatcher

import (
	"context"
	"errors"
	"os"
	"time"

	"andon/dispatcher/forge"
	"andon/internal/backoff"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/store"
)

// runPullRequests finishes or blocks each card whose pull request has been merged or closed, until ctx ends.
// Each forge gets a poller of its own, so one that is slow delays no other.
func (d *Dispatcher) runPullRequests(ctx context.Context) {
	d.goroutines.Go(func() { d.retryRefusedBases(ctx) })
	d.goroutines.Go(func() { d.fetchFailingBases(ctx) })

	changes := d.store.Listen(store.TopicBases | store.TopicPolicy)
	defer changes.Close()
	started := map[string]bool{}
	wait.Loop(ctx, changes.C, func() <-chan time.Time {
		var cards map[string][]task.Task
		d.retry(ctx, "listing pull requests", func() (err error) {
			cards, err = d.pullRequestsByForge(ctx)
			return err
		})
		for origin := range cards {
			if !started[origin] {
				started[origin] = true
				poller := &forgePoller{Dispatcher: d, origin: origin}
				d.goroutines.Go(func() { poller.run(ctx) })
			}
		}
		return nil
	})
}

// pullRequestsByForge groups the cards that wait for a pull request by their [forge.GitOrigin].
func (d *Dispatcher) pullRequestsByForge(ctx context.Context) (map[string][]task.Task, error) {
	cards, err := d.store.Tasks.PullRequests(ctx)
	groups := map[string][]task.Task{}
	for _, card := range cards {
		origin := forge.GitOrigin(d.store.Policy().ProfileOf(card).Forge)
		groups[origin] = append(groups[origin], card)
	}
	return groups, err
}

const (
	firstPollDelay = time.Second
	// pollSpacing is the least average time between two polls of one forge. That is 2,400 calls an hour, which is less
	// than half of GitHub's limit even if no reply is cached.
	pollSpacing = 1500 * time.Millisecond
)

// forgePoller polls the pull requests on one forge, one at a time, as GitHub asks.
type forgePoller struct {
	*Dispatcher
	origin  string
	watches map[watchKey]*pullRequestWatch
}

type watchKey struct {
	card task.ID
	pull task.PullRequest
}

// pullRequestWatch is what a poller remembers of a pull request.
type pullRequestWatch struct {
	known forge.PullRequest
	polls int
	last  time.Time
}

// due returns the time of the next poll, given how many pull requests are open on the forge.
func (w *pullRequestWatch) due(open int, longest time.Duration) time.Time {
	if w.polls == 0 {
		return w.last.Add(min(firstPollDelay, longest))
	}
	const noJitter = 0.5
	delay := backoff.Exponential{Base: min(firstPollDelay, longest), Cap: longest}.Wait(w.polls+1, noJitter)
	return w.last.Add(max(delay, time.Duration(open)*pollSpacing))
}

func (p *forgePoller) run(ctx context.Context) {
	changes := p.store.Listen(store.TopicBases | store.TopicPolicy)
	defer changes.Close()
	wait.Loop(ctx, changes.C, func() <-chan time.Time {
		var next time.Time
		p.retry(ctx, "polling pull requests", func() (err error) {
			next, err = p.pass(ctx)
			return err
		})
		return wait.At(next)
	})
}

// pass polls the pull requests that are due. It returns the time of the next poll, or zero if none is planned.
func (p *forgePoller) pass(ctx context.Context) (next time.Time, err error) {
	groups, err := p.pullRequestsByForge(ctx)
	if err != nil {
		return next, err
	}
	cards := groups[p.origin]
	p.watchOnly(cards)
	troubled, err := p.forgeTroubles(ctx)
	if err != nil {
		return next, err
	}
	wakeAt := func(t time.Time) {
		if next.IsZero() || t.Before(next) {
			next = t
		}
	}
	for _, card := range cards {
		id := task.BaseID(card.Queue)
		base, hasTrouble := troubled[id]
		if base.Stopped(time.Now()) {
			if base.Trouble.Kind == task.ForgeIsDown {
				wakeAt(base.HeldUntil)
			}
			continue
		}
		watch := p.watches[watchKey{card.ID, card.Landing.PullRequest}]
		if due := watch.due(len(cards), p.store.Policy().PollInterval); due.After(time.Now()) {
			wakeAt(due)
			continue
		}

		err := p.poll(ctx, card, watch)
		if failure, ok := errors.AsType[*forge.Error](err); ok {
			// The next pass sees the trouble, and so leaves the base's other cards alone.
			trouble := failure.Trouble(card.Changes.Repository, card.Changes.BaseBranch)
			return time.Now(), p.store.Bases.Report(ctx, id, trouble)
		}
		if err == nil && hasTrouble {
			delete(troubled, id)
			err = p.store.Bases.Clear(ctx, id)
		}
		if err != nil {
			return next, err
		}
		wakeAt(watch.due(len(cards), p.store.Policy().PollInterval))
	}
	return next, nil
}

// watchOnly starts to watch the pull requests of some cards, and forgets all others.
func (p *forgePoller) watchOnly(cards []task.Task) {
	watches := make(map[watchKey]*pullRequestWatch, len(cards))
	for _, card := range cards {
		key := watchKey{card.ID, card.Landing.PullRequest}
		watches[key] = p.watches[key]
		if watches[key] == nil {
			known := forge.PullRequest{Number: key.pull.Number, URL: key.pull.URL, Branch: card.Changes.Branch}
			watches[key] = &pullRequestWatch{known: known, last: time.Now()}
		}
	}
	p.watches = watches
}

func (p *forgePoller) forgeTroubles(ctx context.Context) (map[task.BaseID]task.Base, error) {
	bases, err := p.store.Bases.List(ctx)
	troubled := map[task.BaseID]task.Base{}
	for _, base := range bases {
		if base.Trouble.IsForge() {
			troubled[base.ID] = base.Base
		}
	}
	return troubled, err
}

// poll reads a card's pull request, and moves the card if that has been merged or closed.
func (p *forgePoller) poll(ctx context.Context, card task.Task, watch *pullRequestWatch) error {
	profile := p.store.Policy().ProfileOf(card)
	env := p.gitFor(task.Card{Task: card}).Env
	client, err := forge.New(profile.Forge, os.Getenv(profile.Forge.TokenEnv), env)
	if err != nil {
		return err
	}
	defer client.Close()
	pull, err := client.Refresh(ctx, watch.known)
	if err != nil {
		return err
	}
	*watch = pullRequestWatch{known: pull, polls: watch.polls + 1, last: time.Now()}

	if pull.State == forge.Open {
		return nil
	}
	action := task.PullRequestClosed(pull.Number)
	if pull.State == forge.Merged {
		action = task.PullRequestMerged(pull.Number, pull.Base, pull.MergeCommit)
	}
	_, err = p.store.Tasks.Apply(ctx, card.ID, task.Dispatcher, action)
	return err
}
