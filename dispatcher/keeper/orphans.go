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

// EndOrphans runs the stop_command and ends the remaining processes of a run whose keeper has died.
func EndOrphans(ctx context.Context, dir rundir.Dir, marker string) error {
	// The spec is missing if the run was never launched, or if it was lost in a reboot that also ended the processes.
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
	ctx, cancel := context.WithTimeout(ctx, stopCommandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, spec.StopCommand[1:]...)
	cmd.Dir = spec.Workspace
	cmd.Env = spec.Env
	return cmd.Run()
}
