package keeper

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"andon/internal/rundir"
)

// Verb is the argument that makes Andon's binary a keeper. The run's folder follows it.
const Verb = "keeper"

// These are the files that a keeper inherits, in the order of ExtraFiles.
const (
	lockFD = 3 + iota
	ordersFD
	pidFD
)

// processLockFD is the descriptor under which a run's processes inherit their lock.
// It is high, so that a script which opens descriptors of its own does not replace it.
const processLockFD = 100

// These variables identify a keeper in the process table. The marker is not enough, because a copy of a board has
// the same markers. Neither is MarkerVariable, which would make the keeper look like one of the run's processes.
const (
	keeperMarkerVariable = "ANDON_KEEPER_MARKER"
	keeperFolderVariable = "ANDON_KEEPER_FOLDER"
)

// identity returns the NAME=value pairs that a run's keeper has in its environment.
func identity(dir rundir.Dir, marker string) []string {
	return []string{keeperMarkerVariable + "=" + marker, keeperFolderVariable + "=" + string(dir)}
}

// forgeTokenVariable gives a keeper the token of its card's forge. It is not in the spec, because that is a file in
// a folder which the worker knows. No process of the run inherits the keeper's variables.
const forgeTokenVariable = "ANDON_KEEPER_FORGE_TOKEN"

// Started is a keeper that has been launched.
type Started struct {
	pidPipe *os.File
}

// AwaitWorker returns the worker's pid once that has started. It returns 0 if the run ends without a worker,
// or shortly after ctx has ended. It must be called exactly once.
func (s Started) AwaitWorker(ctx context.Context) int {
	defer s.pidPipe.Close()
	defer context.AfterFunc(ctx, func() { _ = s.pidPipe.SetReadDeadline(time.Now().Add(tick)) })()
	var pid int
	_, _ = fmt.Fscan(s.pidPipe, &pid) // A keeper that starts no worker writes nothing.
	return pid
}

// Start launches a run's keeper, detached.
func Start(binary string, dir rundir.Dir, marker, forgeToken string) (Started, error) {
	// The lock is taken before the keeper exists, so that there is never a live keeper without it.
	lock, err := dir.Lock()
	if err != nil {
		return Started{}, err
	}
	defer lock.Close()
	orders, err := dir.OpenOrders()
	if err != nil {
		return Started{}, err
	}
	defer orders.Close()
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return Started{}, err
	}
	defer writeEnd.Close()

	cmd := exec.Command(binary, Verb, string(dir))
	cmd.Dir = "/"
	// A keeper mostly waits, and starts faster with fewer threads.
	cmd.Env = append(identity(dir, marker), "GOMAXPROCS=1", forgeTokenVariable+"="+forgeToken)
	cmd.ExtraFiles = []*os.File{lock, orders, writeEnd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		readEnd.Close()
		return Started{}, err
	}
	// This only reaps the keeper. The server learns of its end from the lock.
	go func() { _ = cmd.Wait() }()
	return Started{pidPipe: readEnd}, nil
}
