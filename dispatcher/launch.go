package dispatcher

import (
	"context"
	"strings"

	"andon/dispatcher/agent"
	"andon/dispatcher/keeper"
	"andon/internal/fault"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/store"
)

// execute launches a claimed run, and supervises it until it is closed.
func (d *Dispatcher) execute(ctx context.Context, claim store.Claim) {
	// A server that is shutting down still launches what it has claimed.
	uncancelled := context.WithoutCancel(ctx)
	d.awaitGC(claim.Task.ID)
	var pid int
	var launchErr error
	ok := d.retry(ctx, "launching a worker", func() error {
		pid, launchErr = d.launch(uncancelled, claim)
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
	if pid != 0 {
		// If this write fails, the exit record still has the pid.
		_, _ = d.store.Runs.Apply(uncancelled, claim.Run, task.RecordSpawn(pid))
	}
	d.supervise(ctx, claim.Run)
}

// mask returns the text of a launch error without the run's secrets.
func (d *Dispatcher) mask(claim store.Claim, launchErr error) string {
	profile := claim.Policy.Profiles[claim.Run.Profile]
	env := proc.Environ(d.environment(claim, profile))
	return profile.Secrets.FromEnv(env).Mask(launchErr.Error())
}

// launch writes the run's folder and starts its keeper. It returns the worker's pid, or 0 if none started.
func (d *Dispatcher) launch(ctx context.Context, claim store.Claim) (int, error) {
	profile, known := claim.Policy.Profiles[claim.Run.Profile]
	if !known {
		return 0, fault.New(fault.Invalid, "there is no profile %q in config.yaml", claim.Run.Profile)
	}
	if profile.RunsBody() && strings.TrimSpace(claim.Task.Body) == "" {
		return 0, fault.New(fault.Invalid,
			"the card has no body, and the profile %s runs a card's body", claim.Run.Profile)
	}
	variables := d.environment(claim, profile)
	env := proc.Environ(variables)
	if profile.Agent != "" {
		if _, err := proc.LookPath(string(profile.Agent), env); err != nil {
			return 0, agent.NotInstalled(profile.Agent)
		}
	}
	history, err := d.store.Tasks.History(ctx, claim.Task.ID)
	if err != nil {
		return 0, err
	}
	if history.Run == nil || !history.Run.Live() {
		return 0, fault.New(fault.Invalid, "it was stopped before it started")
	}
	ws, err := d.openWorkspace(ctx, claim, history, env)
	if err != nil {
		return 0, err
	}
	if err := d.store.Attachments.Export(ctx, history); err != nil {
		return 0, err
	}
	if err := d.writeRunFolder(claim, profile, history, variables, ws); err != nil {
		return 0, err
	}
	dir := d.home.RunDir(claim.Run)
	if claim.Task.AtMostOnce {
		if err := dir.SyncLock(); err != nil {
			return 0, err
		}
	}
	return keeper.Start(d.home.Binary(), dir, claim.Run.Marker)
}
