package dispatcher

import (
	"cmp"
	"context"
	"strings"

	"andon/dispatcher/agent"
	"andon/dispatcher/keeper"
	"andon/internal/fault"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/store"
)

// execute sees a claimed run through to its close.
func (d *Dispatcher) execute(ctx context.Context, claim store.Claim) {
	// A server that is shutting down still launches what it has claimed.
	finishing := context.WithoutCancel(ctx)
	d.awaitCollector(claim.Task.ID)
	var pid int
	var err error
	launched := d.persist(ctx, "launching a worker", func() error {
		if pid, err = d.launch(finishing, claim); fault.CodeOf(err) == fault.Invalid {
			return nil // the card or its profile is at fault; anything else is the server's own trouble
		}
		return err
	})
	switch {
	case !launched:
	case err != nil:
		d.close(ctx, claim.Run, task.Exit{Ending: task.NotStarted, ErrorLine: err.Error()})
	default:
		if pid != 0 {
			// If this is lost, the exit record still has the pid.
			_, _ = d.store.Runs.Apply(finishing, claim.Run, task.Spawned(pid))
		}
		d.supervise(ctx, claim.Run)
	}
}

// launch writes the run's folder and starts its keeper. It returns the worker's pid, if there is a worker.
func (d *Dispatcher) launch(ctx context.Context, claim store.Claim) (int, error) {
	profile, known := claim.Policy.Profiles[claim.Run.Profile]
	if !known {
		return 0, fault.New(fault.Invalid, "there is no profile %q in config.yaml", claim.Run.Profile)
	}
	if profile.RunsBody() && strings.TrimSpace(claim.Task.Body) == "" {
		return 0, fault.New(fault.Invalid, "the card has no body, and the profile %s runs a card's body", claim.Run.Profile)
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
	at, err := d.openWorkspace(ctx, claim, history.Parents, history.Runs, env)
	if err != nil {
		return 0, err
	}
	if err := cmp.Or(d.store.Attachments.Export(ctx, history), d.writeSpec(claim, profile, history, variables, at)); err != nil {
		return 0, err
	}
	dir := d.home.RunDir(claim.Run)
	if claim.Task.AtMostOnce {
		if err := dir.SyncLock(); err != nil {
			return 0, err
		}
	}
	return keeper.Start(d.home.Binary(), dir)
}
