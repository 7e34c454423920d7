package keeper

import (
	"context"
	"os"

	"andon/dispatcher/worktree"
	"andon/internal/task"
)

// Git runs on the goroutine that owns the keeper's processes, so nothing reaps a git that os/exec is waiting for.

func (k *keeper) stage() task.Stage {
	if k.spec.Git == nil {
		return task.StageWork
	}
	return k.spec.Git.Stage
}

func (k *keeper) gitJob(ctx context.Context) worktree.Job {
	git := worktree.Git{
		Env:     k.spec.Env,
		Secrets: k.spec.Secrets,
		Log:     bestEffortWriter{k.folder.log},
		RunHook: k.confineHook(ctx),
	}
	return worktree.Job{
		GitJob:     *k.spec.Git,
		Git:        git,
		Commands:   &profileCommands{keeper: k, ctx: ctx},
		HasSetup:   len(k.spec.Setup) > 0,
		ForgeToken: os.Getenv(forgeTokenVariable),
	}
}

// prepareWorktree gets the run's worktree ready, if it has one. If no worker can start, it returns how the run ends.
func (k *keeper) prepareWorktree(ctx context.Context) (exit task.Exit, ready bool) {
	if k.spec.Git == nil {
		return task.Exit{}, true
	}
	result, err := k.gitJob(ctx).Prepare(ctx)
	k.processes.terminateAll(k.spec.KillGrace) // A hook may have left a process, which is not the worker's.
	switch {
	case result != nil:
		return task.Exit{Ending: task.Exited, Git: result}, false
	case ctx.Err() != nil:
		return task.Exit{Ending: interruptedBy(ctx), ErrorLine: "its worktree was not ready yet"}, false
	case err != nil:
		return task.Exit{Ending: task.NotStarted, ErrorLine: k.describe(err)}, false
	default:
		return task.Exit{}, true
	}
}

// land does the whole of a landing. One that has moved the base counts, even if the run was stopped meanwhile.
func (k *keeper) land(ctx context.Context) task.Exit {
	result, err := k.gitJob(ctx).Land(ctx)
	k.processes.terminateAll(k.spec.KillGrace)
	switch {
	case err != nil && ctx.Err() != nil:
		return task.Exit{Ending: interruptedBy(ctx), ErrorLine: "the landing had not finished"}
	case err != nil:
		result = task.GitResult{Outcome: task.LandFailed, Reason: k.describe(err)}
	}
	return task.Exit{Ending: task.Exited, Git: &result}
}
