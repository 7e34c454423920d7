package keeper

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"andon/internal/proc"
	"andon/internal/text"
)

// family is every process below the keeper. It does all of the keeper's waiting itself,
// on one goroutine, because os/exec would race with it for the adopted orphans.
type family struct {
	dir     string
	env     []string
	leaders []int                      // the processes that it started, each with a group of its own
	ended   map[int]syscall.WaitStatus // of the leaders
	changed chan os.Signal
}

func newFamily(dir string, env []string) *family {
	f := &family{dir: dir, env: env, ended: map[int]syscall.WaitStatus{}, changed: make(chan os.Signal, 1)}
	signal.Notify(f.changed, syscall.SIGCHLD)
	return f
}

// start launches a command that reads the file stdin.
func (f *family) start(command []string, stdin string, stdout, stderr *os.File) (int, error) {
	path, err := proc.LookPath(command[0], f.env)
	if err != nil {
		return 0, err
	}
	input, err := os.Open(stdin)
	if err != nil {
		return 0, err
	}
	defer input.Close()
	pid, err := syscall.ForkExec(path, command, &syscall.ProcAttr{
		Dir: f.dir, Env: f.env,
		Files: []uintptr{input.Fd(), stdout.Fd(), stderr.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ENOEXEC) {
		return 0, fmt.Errorf("%s: %w; check that its first line is a #! that names a program, with no CRLF", path, err)
	} else if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	f.leaders = append(f.leaders, pid)
	return pid, nil
}

// run waits for a command whose output is of no interest.
func (f *family) run(command []string, limit time.Duration) error {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	pid, err := f.start(command, os.DevNull, null, null)
	switch {
	case err != nil:
		return err
	case !f.await(limit, func() bool { return f.hasEnded(pid) }):
		return fmt.Errorf("still running after %s", text.ExactDuration(limit))
	case f.ended[pid] != 0:
		return fmt.Errorf("exit %d", f.ended[pid].ExitStatus())
	default:
		return nil
	}
}

// end sends SIGTERM to every process, and after the grace SIGKILL until none is left.
func (f *family) end(grace time.Duration) {
	for signal := syscall.SIGTERM; !f.gone(); signal, grace = syscall.SIGKILL, lookAgain {
		proc.SignalTree(f.leaders, signal)
		f.await(grace, f.gone)
	}
}

// Not every death is a child's, so not every one brings a signal.
const lookAgain = 50 * time.Millisecond

func (f *family) await(limit time.Duration, done func() bool) bool {
	for timeout := time.After(limit); !done(); {
		select {
		case <-f.changed:
		case <-time.After(lookAgain):
		case <-timeout:
			return false
		}
	}
	return true
}

func (f *family) hasEnded(leader int) bool {
	f.reap()
	_, ended := f.ended[leader]
	return ended
}

func (f *family) gone() bool {
	return !f.reap() && !proc.GroupsLive(f.leaders)
}

// reap collects the children that have ended, and reports whether any is left.
func (f *family) reap() bool {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil); {
		case errors.Is(err, syscall.EINTR):
		case pid <= 0:
			return err == nil
		default:
			if _, known := f.ended[pid]; !known && slices.Contains(f.leaders, pid) {
				f.ended[pid] = status
			}
		}
	}
}
