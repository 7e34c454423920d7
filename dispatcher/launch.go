package dispatcher

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"andon/dispatcher/agent"
	"andon/dispatcher/keeper"
	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/store"
)

// execute launches a claimed run, and supervises it until it is closed.
func (d *Dispatcher) execute(ctx context.Context, claim store.Claim) {
	// A server that is shutting down still launches what it has claimed.
	uncancelled := context.WithoutCancel(ctx)
	d.awaitGC(claim.Task.ID)
	var started keeper.Started
	var launchErr error
	ok := d.retry(ctx, "launching a worker", func() error {
		if err := d.awaitRemovals(uncancelled, claim.Run); err != nil {
			return err
		}
		history, err := d.awaitHistory(ctx, claim.Task.ID)
		if err != nil {
			return err
		}
		started, launchErr = d.launch(uncancelled, claim, history)
		if fault.CodeOf(launchErr) == fault.Invalid {
			return nil // The card or its profile is at fault, so a retry would not help.
		}
		return launchErr
	})
	if !ok {
		return
	}
	if launchErr != nil {
		d.close(ctx, claim.Run, task.Exit{Ending: task.NotStarted, ErrorLine: d.mask(claim, launchErr)})
		return
	}

	// The run is supervised while its worktree is being prepared, so that it can be stopped then too.
	var spawning sync.WaitGroup
	spawning.Go(func() {
		if pid := started.AwaitWorker(ctx); pid != 0 {
			// If this write fails, the exit record still has the pid.
			_, _ = d.store.Runs.Apply(uncancelled, claim.Run, task.RecordSpawn(pid))
		}
	})
	exit, ended := d.supervise(ctx, claim.Run)
	spawning.Wait()
	if ended {
		d.close(ctx, claim.Run, exit)
	}
}

// parentsInterval is how often a launch checks whether a parent's last run has closed.
const parentsInterval = 100 * time.Millisecond

// awaitHistory returns a claimed card's history, once the work of each of its parents has been committed.
func (d *Dispatcher) awaitHistory(ctx context.Context, id task.ID) (history task.History, err error) {
	err = wait.Until(ctx, parentsInterval, func() (bool, error) {
		history, err = d.store.Tasks.History(context.WithoutCancel(ctx), id)
		closing := slices.ContainsFunc(history.Parents, func(p task.Parent) bool { return p.Closing })
		return !closing || history.Status != task.Running, err
	})
	return history, err
}

// mask returns the text of a launch error without the run's secrets.
func (d *Dispatcher) mask(claim store.Claim, launchErr error) string {
	profile := claim.Policy.Profiles[claim.Run.Profile]
	env := proc.Environ(d.environment(claim, profile))
	return profile.Secrets.FromEnv(env).Mask(launchErr.Error())
}

// launch writes the run's folder and starts its keeper.
func (d *Dispatcher) launch(ctx context.Context, claim store.Claim, history task.History) (keeper.Started, error) {
	profile, known := claim.Policy.Profiles[claim.Run.Profile]
	if !known {
		return keeper.Started{}, fault.New(fault.Invalid, "there is no profile %q in config.yaml", claim.Run.Profile)
	}
	variables := d.environment(claim, profile)
	env := proc.Environ(variables)
	if err := checkWorker(claim, profile, env); err != nil {
		return keeper.Started{}, err
	}
	if history.Run == nil || !history.Run.Live() {
		return keeper.Started{}, fault.New(fault.Invalid, "it was stopped before it started")
	}
	history.Task = claim.Task // An edit since the claim does not apply to this run.
	// A comment since the claim is still unread, and reaches the worker in the reply to its next tool call.
	history.Comments = slices.DeleteFunc(history.Comments, func(c task.Comment) bool {
		return c.ID > claim.Run.LastComment
	})
	ws, err := d.findWorkspace(ctx, claim, history, worktree.Git{Env: env})
	if err != nil {
		return keeper.Started{}, err
	}
	if err := d.store.Attachments.Export(ctx, history); err != nil {
		return keeper.Started{}, err
	}
	if err := provideEvent(claim, history.Event, variables); err != nil {
		return keeper.Started{}, err
	}
	if err := d.writeRunFolder(claim, profile, history, variables, ws); err != nil {
		return keeper.Started{}, err
	}
	dir := d.home.RunDir(claim.Run)
	if claim.Task.MustNotRepeat() {
		if err := dir.SyncLock(); err != nil {
			return keeper.Started{}, err
		}
	}
	return keeper.Start(d.home.Binary(), dir, claim.Run.Marker, os.Getenv(profile.Forge.TokenEnv))
}

// checkWorker returns an error if the run needs a worker that is sure not to start.
func checkWorker(claim store.Claim, profile task.Profile, env []string) error {
	switch {
	case !claim.Run.HasWorker():
		return nil
	case profile.RunsBody() && strings.TrimSpace(claim.Task.Body) == "":
		return fault.New(fault.Invalid,
			"the card has no body, and the profile %s runs a card's body", claim.Run.Profile)
	case profile.Agent != "":
		if _, err := proc.LookPath(string(profile.Agent), env); err != nil {
			return agent.NotInstalled(profile.Agent)
		}
	}
	return nil
}
