package keeper

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"andon/internal/proc"
	"andon/internal/text"
)

// pollInterval is how often a wait checks again without a signal. SIGCHLD reports only the keeper's own children.
const pollInterval = 50 * time.Millisecond

// processTree starts, reaps and stops the keeper's descendants. It does not use os/exec, whose Wait would race with
// the reaping of adopted orphans. Only one goroutine may use it.
type processTree struct {
	// leaders are the processes that it started. Each leads a process group of its own.
	leaders []int
	// confined are the commands that it started in a sandbox.
	confined []*confined
	// statuses has the status of each command that has ended.
	statuses map[int]syscall.WaitStatus
	sigchld  chan os.Signal
	// setProblem is told of processes that cannot be ended, and is given "" once they are gone.
	setProblem func(string)
}

// command is a program to start, with its arguments.
type command struct {
	args []string
	dir  string
	env  []string
	// confine is nil for a command that runs outside the sandbox.
	confine confiner
}

func newProcessTree(setProblem func(string)) *processTree {
	t := &processTree{
		statuses:   map[int]syscall.WaitStatus{},
		sigchld:    make(chan os.Signal, 1),
		setProblem: setProblem,
	}
	signal.Notify(t.sigchld, syscall.SIGCHLD)
	return t
}

// start launches a command, and returns its pid.
func (t *processTree) start(c command, stdinPath string, stdout, stderr *os.File) (int, error) {
	path, err := proc.LookPath(c.args[0], c.env)
	if err != nil && c.confine == nil { // The sandbox may have a program that is not installed outside.
		return 0, err
	}
	program := proc.Command{Path: path, Args: c.args, Dir: c.dir, Env: c.env, Stdin: stdinPath}
	if c.confine != nil {
		return t.startConfined(c.confine, program, stdout, stderr)
	}
	pid, err := program.Start(stdout, stderr)
	if err != nil {
		return 0, err
	}
	t.leaders = append(t.leaders, pid)
	return pid, nil
}

// run runs a command and discards its output. After a timeout the command is left running.
func (t *processTree) run(c command, timeout time.Duration) error {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	pid, err := t.start(c, os.DevNull, null, null)
	if err != nil {
		return err
	}
	ended := t.await(timeout, func() bool { return t.hasEnded(pid) })
	if !ended {
		return fmt.Errorf("still running after %s", text.ExactDuration(timeout))
	}
	if status := t.statuses[pid]; status != 0 {
		return errors.New(describeStatus(status))
	}
	return nil
}

// describeStatus says how a process ended.
func describeStatus(status syscall.WaitStatus) string {
	if status.Signaled() {
		return "killed by " + unix.SignalName(status.Signal())
	}
	return fmt.Sprintf("exit %d", status.ExitStatus())
}

// interrupt sends SIGINT to a command's own process, and waits until that ends or the timeout passes.
func (t *processTree) interrupt(pid int, timeout time.Duration) {
	for _, p := range t.running() {
		if p.PID == pid && !t.hasEnded(pid) {
			p.Signal(syscall.SIGINT)
		}
	}
	t.await(timeout, func() bool { return t.hasEnded(pid) })
}

// terminateAll sends SIGTERM to every process. After the grace period it sends SIGKILL until none is left.
func (t *processTree) terminateAll(grace time.Duration) {
	if t.isEmpty() {
		return
	}
	proc.SignalTree(t.leaders, syscall.SIGTERM, t.isWrapper)
	t.await(grace, t.isEmpty)
	for killedAt := time.Now(); !t.isEmpty(); {
		if time.Since(killedAt) > killTimeout {
			t.setProblem(describeUnkillable(t.running()))
		}
		proc.SignalTree(t.leaders, syscall.SIGKILL, func(proc.Process) bool { return false })
		t.await(pollInterval, t.isEmpty)
	}
	t.setProblem("")
}

// killTimeout is how long a process may outlive SIGKILL before a person is told. That happens if it belongs to another
// user, or waits for a file server that is down.
const killTimeout = 10 * time.Second

func describeUnkillable(processes []proc.Process) string {
	return "SIGKILL has not ended " + names(processes)
}

// running lists the processes that have not ended, other than those that only hold a sandbox open.
func (t *processTree) running() []proc.Process {
	if t.isEmpty() {
		return nil
	}
	isNoWork := func(p proc.Process) bool { return p.Zombie || t.isWrapper(p) }
	return slices.DeleteFunc(proc.Descendants(t.leaders), isNoWork)
}

// await waits for done to be true, and returns false after the timeout. It wakes as soon as a child ends.
func (t *processTree) await(timeout time.Duration, done func() bool) bool {
	expired := time.After(timeout)
	for !done() {
		select {
		case <-t.sigchld:
		case <-time.After(pollInterval):
		case <-expired:
			return false
		}
	}
	return true
}

func (t *processTree) hasEnded(leader int) bool {
	t.reap()
	_, ended := t.statuses[leader]
	return ended
}

// isEmpty reports whether every process has ended.
func (t *processTree) isEmpty() bool {
	childrenLeft := t.reap()
	return !childrenLeft && !proc.GroupsLive(t.leaders)
}

// reap collects the status of each child that has ended.
func (t *processTree) reap() (childrenLeft bool) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if pid <= 0 {
			childrenLeft = err == nil // Wait4 fails with ECHILD when there are no children.
			t.collectConfined(childrenLeft)
			return childrenLeft
		}
		// A later process can reuse a leader's pid, so only the first status counts.
		if _, known := t.statuses[pid]; !known && slices.Contains(t.leaders, pid) {
			t.statuses[pid] = status
		}
	}
}
