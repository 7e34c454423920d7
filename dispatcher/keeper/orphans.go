package keeper

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"andon/internal/proc"
	"andon/internal/rundir"
)

// MarkerVariable holds the run's marker in the environment of each of its processes.
const MarkerVariable = "ANDON_RUN_MARKER"

// Orphans finds the processes of a run whose keeper has ended. No one way finds them all: a process can erase the
// marker by setting its title, leave the keeper's session, outlive its parent, and close the lock that it inherited.
type Orphans struct {
	dir    rundir.Dir
	marker string
	// members selects the processes that have the run's marker or are in its keeper's session, and their descendants.
	members proc.Selector
	// lockHolders selects the processes that have inherited the run's lock, where the system shows that.
	lockHolders proc.Selector
}

// OrphansOf starts a search for a run's processes.
func OrphansOf(dir rundir.Dir, marker string) *Orphans {
	keeper, _ := dir.KeeperState() // Without it, the marker and the lock must do.
	marked := proc.Marked(MarkerVariable + "=" + marker)
	return &Orphans{
		dir:    dir,
		marker: marker,
		members: proc.Following(func(all []proc.Process) []proc.Process {
			return append(marked(all), sessionOf(keeper, marked, all)...)
		}),
		lockHolders: proc.Following(proc.Where(func(p proc.Process) bool {
			return filepath.Base(p.OpenFile(processLockFD)) == rundir.ProcessLockName(marker)
		})),
	}
}

// sessionOf returns the processes in a dead keeper's session, or none if a later session may have the same id.
// An id can be reused only once its session is empty. So the session is still the keeper's if the keeper's pid is free,
// and a member either has the marker or started while the keeper was alive.
func sessionOf(keeper rundir.KeeperState, marked proc.Selector, all []proc.Process) []proc.Process {
	session := proc.Where(func(p proc.Process) bool { return p.Session == keeper.Session })(all)
	lastAlive := keeper.Pulse.Add(maxTickDelay + time.Second)
	hasLeader := slices.ContainsFunc(session, func(p proc.Process) bool { return p.PID == p.Session })
	hasOldMember := slices.ContainsFunc(session, func(p proc.Process) bool { return p.Started.Before(lastAlive) })
	if keeper.System != proc.SystemID() || hasLeader || (!hasOldMember && len(marked(session)) == 0) {
		return nil
	}
	return session
}

// BelongToAnotherBoard reports whether the run's keeper is alive in another data folder, of which this one is a copy.
// The processes are then no orphans, and must be left alone.
func (o *Orphans) BelongToAnotherBoard() bool {
	if o.dir.HasExit() {
		return false // The run is over, even if its keeper, which knew the folder by another path, has yet to exit.
	}
	marker := keeperMarkerVariable + "=" + o.marker
	keepers, _ := proc.Find(proc.Marked(marker))
	return slices.ContainsFunc(keepers, func(p proc.Process) bool {
		// A keeper that is just ending loses all of its variables, so it must still have the marker afterwards.
		return !p.HasVariable(keeperFolderVariable+"="+string(o.dir)) && p.HasVariable(marker)
	})
}

// End runs the stop_command, and ends the run's processes, except those that only its lock gives away.
// It gives up on a process that outlives SIGKILL, which [Orphans.Survivors] then reports.
func (o *Orphans) End(ctx context.Context) error {
	// This first search follows the links between the processes, before the stop_command can break them.
	if _, err := proc.Find(o.members); err != nil {
		return err
	}
	// The spec is missing if the run was never launched, or if it was lost in a reboot that also ended the processes.
	spec, _ := o.dir.Spec()
	if len(spec.StopCommand) > 0 {
		if err := runStopCommand(ctx, spec); err != nil {
			slog.Warn("the stop_command failed", "run", string(o.dir), "error", err)
		}
	}
	limited, cancel := context.WithTimeout(ctx, spec.KillGrace+killTimeout)
	defer cancel()
	if err := proc.End(limited, o.members, spec.KillGrace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// Survivors describes the run's processes that are still alive, or returns "" if there are none.
func (o *Orphans) Survivors() (string, error) {
	unkillable, err := proc.Find(o.members)
	if err != nil {
		return "", err
	}
	holders, err := proc.Find(o.lockHolders)
	switch {
	case err != nil:
		return "", err
	case len(unkillable) > 0:
		return describeUnkillable(unkillable), nil
	case len(holders) > 0:
		return "its keeper is gone, and has left behind " + names(holders), nil
	case o.dir.HasProcesses(o.marker):
		lock := filepath.Join(string(o.dir), rundir.ProcessLockName(o.marker))
		return "its keeper is gone, and has left behind a process that Andon cannot see, which holds " + lock, nil
	default:
		return "", nil
	}
}

// Kill sends SIGKILL to every survivor that can be found.
func (o *Orphans) Kill() error {
	survivors, err := proc.Find(func(all []proc.Process) []proc.Process {
		return slices.Concat(o.members(all), o.lockHolders(all))
	})
	for _, p := range survivors {
		p.Signal(syscall.SIGKILL)
	}
	return err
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
