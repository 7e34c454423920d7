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

// The files that a keeper inherits, in the order of ExtraFiles.
const (
	lockFD = 3 + iota
	ordersFD
	reportFD
)

// Start launches a run's keeper, detached, and returns its worker's pid once that has started.
// The pid is 0 if the worker did not start; the exit record then says why.
func Start(binary string, dir rundir.Dir) (workerPID int, err error) {
	report, err := startDetached(binary, dir)
	if err != nil {
		return 0, err
	}
	defer report.Close()
	_, _ = fmt.Fscan(report, &workerPID) // a keeper with no worker reports nothing
	return workerPID, nil
}

func startDetached(binary string, dir rundir.Dir) (report *os.File, err error) {
	// The lock is taken before the keeper exists, so there is no moment when it lives unlocked.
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
	report, reporter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reporter.Close()

	cmd := exec.Command(binary, Verb, string(dir))
	cmd.Dir, cmd.Env = "/", []string{"GOMAXPROCS=1"} // it only waits, and starts faster with fewer threads
	cmd.ExtraFiles = []*os.File{lock, orders, reporter}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		report.Close()
		return nil, err
	}
	go func() { _ = cmd.Wait() }() // only to reap it: the lock says when it has gone
	return report, nil
}
