package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"andon/dispatcher/forge"
	"andon/internal/task"
)

// landing is one run of the land stage.
type landing struct {
	*card
	// base is the name of the base branch.
	base string
	// work is the commit that was approved, or that counts as approved.
	work string
	// checked is the result of the check on the merged tree, once that has run.
	checked *task.CheckResult
	// largeFiles lists the LFS objects that the base lacks.
	largeFiles []string

	// The other fields serve a landing by pull request.

	client *forge.Client
	// existing is the card's pull request, if it has had one.
	existing forge.PullRequest
	// pushed is set once the branch has been pushed.
	pushed task.PullRequest
}

// maxLandingRounds is how often a landing starts again because the base has moved.
const maxLandingRounds = 5

// Land merges the card's approved work into its base, or pushes it and opens a pull request. It decides what is left
// to do from the repository alone, so it can be repeated after being killed at any instant.
// It returns an error only if the run was stopped before the work landed.
func (j Job) Land(ctx context.Context) (task.GitResult, error) {
	j.Secrets = j.secretsAndToken()
	commands := &watchedCommands{Commands: j.Commands}
	j.Commands = commands
	var l landing
	result, err := l.run(ctx, j)
	if err != nil && (ctx.Err() != nil || commands.stopped) {
		return task.GitResult{}, err
	}
	if trouble := j.troubleIn(err, l.base); trouble != nil {
		result = task.GitResult{Outcome: task.Deferred, Reason: trouble.Evidence, Trouble: *trouble}
	} else if err != nil {
		result = task.GitResult{Outcome: task.LandFailed, Reason: err.Error()}
	}
	result.Reason = j.Secrets.Mask(result.Reason)
	result.Base = l.base
	result.Check = l.checked
	result.PullRequest = l.pushed
	if result.Reason != "" {
		j.say("%s", result.Reason)
	}
	return result, nil
}

func (l *landing) run(ctx context.Context, j Job) (task.GitResult, error) {
	if !isFolder(j.Repository) {
		return task.GitResult{}, fmt.Errorf("the repository %s is gone: put it back, or a symbolic link to where it "+
			"is now, or send the card back to work with its new workspace", ownersCheckout(j.Repository))
	}
	// The git of a killed landing may still be moving the base.
	lock, err := j.lockRefs(ctx)
	if err != nil {
		return task.GitResult{}, fmt.Errorf("the repository cannot be used: %w", err)
	}
	lock.release()

	if j.Previous != nil && j.Previous.BaseBranch != "" {
		// The work was approved for that base, whatever the setting has become since.
		j.Base = j.Previous.BaseSetting
		l.base = j.Previous.BaseBranch
	}
	unlock, err := lockWorktree(ctx, j.Worktree)
	if err != nil {
		return task.GitResult{}, err
	}
	defer unlock()
	if err := j.checkReleasedWorkExists(ctx); err != nil {
		return task.GitResult{}, err
	}
	if l.card, err = j.open(ctx); err != nil {
		return task.GitResult{}, err
	}
	if err := l.freeBase(ctx); err != nil {
		return task.GitResult{}, err
	}
	l.base = l.baseBranch()
	l.work = cmp.Or(l.Approved, l.tip)
	if l.byPullRequest() {
		if l.client, err = forge.New(l.Forge, l.ForgeToken, l.Env); err != nil {
			return task.GitResult{}, err
		}
		defer l.client.Close()
	}
	for range maxLandingRounds {
		result, err := l.attempt(ctx)
		if !errors.Is(err, errBaseMoved) {
			return result, err
		}
		l.say("%s has moved, so the landing starts again", l.base)
	}
	return task.GitResult{}, fmt.Errorf("%s moved during each of %d tries to land: try again when it is quieter",
		l.base, maxLandingRounds)
}

func (l *landing) attempt(ctx context.Context) (task.GitResult, error) {
	base, err := l.currentBase(ctx)
	if err != nil {
		return task.GitResult{}, err
	}
	// Each step either lets the landing go on, or ends it with an outcome or an error.
	steps := []func(ctx context.Context, base string) (task.GitResult, error){
		l.findPullRequest, l.verifyApproval, l.refuseUndoneWork, l.findEarlierLanding, l.refuseUnseenWork,
		l.refuseSecrets, l.mergeBase, l.refuseMovedFiles, l.runCheck,
	}
	for _, step := range steps {
		if result, err := step(ctx, base); result.Outcome != "" || err != nil {
			return result, err
		}
	}
	if l.byPullRequest() {
		return l.propose(ctx)
	}
	return l.commitToBase(ctx, base)
}

func (l *landing) currentBase(ctx context.Context) (string, error) {
	base, trouble, err := l.baseTip(ctx, l.base)
	switch {
	case trouble != nil:
		return "", &troubleError{*trouble}
	case base == "" && err == nil && l.PartOf != "":
		return "", errCardsBranchGone(l.base)
	case base == "" && err == nil:
		return "", fmt.Errorf("the base %s no longer exists: create that branch again, "+
			"or send the card back to work with another --base", l.base)
	default:
		return base, err
	}
}

func (l *landing) byPullRequest() bool {
	return l.LandMode == task.LandPR
}

// watchedCommands remembers whether the run was stopped during a check.
type watchedCommands struct {
	Commands
	stopped bool
}

func (w *watchedCommands) Check(dir string) (task.CheckResult, error) {
	result, err := w.Commands.Check(dir)
	w.stopped = err != nil
	return result, err
}
