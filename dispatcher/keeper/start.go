package keeper

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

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

// Start launches a run's keeper, detached, and returns its worker's pid once that has started.
// The pid is 0 if the worker did not start; the exit record then says why.
func Start(binary string, dir rundir.Dir, marker string) (int, error) {
	pidPipe, err := startDetached(binary, dir, marker)
	if err != nil {
		return 0, err
	}
	defer pidPipe.Close()
	var pid int
	_, _ = fmt.Fscan(pidPipe, &pid) // A keeper that could not start its worker writes nothing.
	return pid, nil
}

// startDetached starts the keeper, and returns the pipe to which it writes its worker's pid.
func startDetached(binary string, dir rundir.Dir, marker string) (*os.File, error) {
	// The lock is taken before the keeper exists, so that there is never a live keeper without it.
	lock, err := dir.Lock()
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	orders, err := dir.OpenOrders()
	if err != nil {
		return nil, err
	}
	defer orders.Close()
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writeEnd.Close()

	cmd := exec.Command(binary, Verb, string(dir))
	cmd.Dir = "/"
	// A keeper mostly waits, and starts faster with fewer threads.
	cmd.Env = append(identity(dir, marker), "GOMAXPROCS=1")
	cmd.ExtraFiles = []*os.File{lock, orders, writeEnd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		readEnd.Close()
		return nil, err
	}
	// This only reaps the keeper. The server learns of its end from the lock.
	go func() { _ = cmd.Wait() }()
	return readEnd, nil
}
