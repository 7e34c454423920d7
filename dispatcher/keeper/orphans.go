package keeper

import (
	"context"
	"log/slog"
	"os/exec"

	"andon/internal/proc"
	"andon/internal/rundir"
)

// MarkerVariable holds the run's marker in the environment of each of its processes.
const MarkerVariable = "ANDON_RUN_MARKER"

// EndOrphans does the work of a keeper that vanished: it ends what is left of its run.
func EndOrphans(ctx context.Context, dir rundir.Dir, marker string) error {
	// With no spec the run was never launched, or a reboot took both it and the processes.
	spec, _ := dir.Spec()
	if len(spec.StopCommand) > 0 {
		if err := runStopCommand(ctx, spec); err != nil {
			slog.Warn("the stop_command failed", "run", string(dir), "error", err)
		}
	}
	return proc.EndMarked(ctx, MarkerVariable+"="+marker, spec.KillGrace)
}

func runStopCommand(ctx context.Context, spec rundir.Spec) error {
	path, err := proc.LookPath(spec.StopCommand[0], spec.Env)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, stopCommandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, spec.StopCommand[1:]...)
	cmd.Dir, cmd.Env = spec.Workspace, spec.Env
	return cmd.Run()
}
