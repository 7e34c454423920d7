package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"andon/dispatcher/keeper"
	"andon/internal/fault"
	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/secret"
	"andon/internal/task"
	"andon/store"
)

// execute sees a claimed run through to its close.
func (d *Dispatcher) execute(ctx context.Context, claim store.Claim) {
	// A server that is shutting down still launches what it has claimed.
	finishing := context.WithoutCancel(ctx)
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
		d.close(ctx, claim.Run, task.Exit{Ending: task.NotStarted, Evidence: err.Error()})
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
	var body string
	if profile.RunsBody() {
		if body = claim.Task.Body; strings.TrimSpace(body) == "" {
			return 0, fault.New(fault.Invalid, "the card has no body, and the profile %s runs a card's body", claim.Run.Profile)
		}
	}
	workspace, err := d.openWorkspace(claim.Task.ID, claim.Policy.WorkspaceOf(claim.Task))
	if err != nil {
		return 0, err
	}
	history, err := d.store.Tasks.History(ctx, claim.Task.ID)
	if err != nil {
		return 0, err
	}
	if history.Run == nil || !history.Run.Live() {
		return 0, fault.New(fault.Invalid, "it was stopped before it started")
	}
	dir := d.home.RunDir(claim.Run)
	if err := dir.Create(d.spec(claim, profile, workspace), history.Context(claim.Policy), body); err != nil {
		return 0, err
	}
	return keeper.Start(d.home.Binary(), dir)
}

func (d *Dispatcher) openWorkspace(id task.ID, w task.Workspace) (string, error) {
	if w.Kind == task.Scratch {
		w.Path = d.home.Scratch(id)
		if err := os.MkdirAll(w.Path, 0o700); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return "", err
		}
	}
	if info, err := os.Stat(w.Path); err != nil || !info.IsDir() {
		return "", fault.New(fault.Invalid, "the workspace %s is not an existing folder", w.Path)
	}
	return w.Path, nil
}

func (d *Dispatcher) spec(claim store.Claim, profile task.Profile, workspace string) rundir.Spec {
	run, dir := claim.Run, d.home.RunDir(claim.Run)

	variables := profile.Environment(os.Environ())
	maps.Copy(variables, map[string]string{
		"PATH":                filepath.Dir(d.home.Binary()) + ":" + cmp.Or(variables["PATH"], "/usr/local/bin:/usr/bin:/bin"),
		"ANDON_URL":           d.workerURL(),
		"ANDON_RUN_TOKEN":     claim.Token,
		"ANDON_TASK":          string(run.TaskID),
		"ANDON_RUN":           strconv.FormatInt(int64(run.ID), 10),
		keeper.MarkerVariable: run.Marker,
		"ANDON_ATTEMPT":       strconv.Itoa(run.Attempt),
		"ANDON_WORKSPACE":     workspace,
		"ANDON_CONTEXT_FILE":  dir.ContextFile(),
		"ANDON_BIN":           d.home.Binary(),
	})
	env := proc.Environ(variables)

	placeholders := strings.NewReplacer(
		"{task_id}", string(run.TaskID),
		"{run_marker}", run.Marker,
		"{workspace}", workspace,
		"{context_file}", dir.ContextFile(),
		"{body_file}", dir.BodyFile(),
	)
	fill := func(command []string) (filled []string) {
		for _, arg := range command {
			filled = append(filled, placeholders.Replace(arg))
		}
		return filled
	}

	stdin := dir.ContextFile()
	if profile.Completion == task.ByExit {
		stdin = os.DevNull
	}
	return rundir.Spec{
		Command: fill(profile.Command), StopCommand: fill(profile.StopCommand),
		Env: env, Secrets: secret.In(env, profile.Secrets),
		Workspace: workspace, Stdin: stdin,
		MaxRuntime: run.MaxRuntime, ExitGrace: claim.Policy.ExitGrace, KillGrace: claim.Policy.KillGrace,
	}
}
