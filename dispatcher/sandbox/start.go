package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"andon/internal/proc"
	"andon/internal/text"
)

// SetupError means that the sandbox could not be created, so nothing was started.
type SetupError struct {
	Cause error
}

func (e *SetupError) Error() string { return "the sandbox could not start: " + e.Cause.Error() }
func (e *SetupError) Unwrap() error { return e.Cause }

// Process is a command that runs in a sandbox.
type Process struct {
	// PID is the command's pid as it is seen from outside, or bubblewrap's if the command ended at once.
	PID int
	// Wrapper is the pid of bubblewrap, which the caller must reap. It lives until the sandbox is empty.
	// It must get no SIGTERM, for which it would kill the whole sandbox at once.
	Wrapper int
	control *os.File
	reports *json.Decoder
}

// Start runs a command in a new sandbox, which dies with the calling thread.
func Start(bubblewrap string, layout Layout, command proc.Command, stdout, stderr *os.File) (*Process, error) {
	p, complaints, err := startWrapper(bubblewrap, layout, stdout, stderr)
	if err != nil {
		return nil, &SetupError{err}
	}
	defer complaints.Close()
	// The command is not in bubblewrap's arguments or variables, which take effect before anything is confined.
	_ = json.NewEncoder(p.control).Encode(command) // If nobody reads this, the next step fails too.
	var started report
	if err := p.reports.Decode(&started); err != nil {
		p.control.Close()
		complaint, _ := io.ReadAll(complaints)
		if len(complaint) == 0 {
			return nil, &SetupError{errors.New("bubblewrap ended without a message")}
		}
		return nil, &SetupError{errors.New(text.SingleLine(strings.TrimSpace(string(complaint))))}
	}
	if started.Error != "" {
		p.control.Close()
		return nil, errors.New(started.Error)
	}
	p.PID = p.Wrapper
	if pid, found := proc.FindInNamespace(p.Wrapper, started.PID); found {
		p.PID = pid
	}
	return p, nil
}

// startWrapper starts bubblewrap, and returns a pipe that has its error messages.
func startWrapper(bubblewrap string, layout Layout, stdout, stderr *os.File) (*Process, *os.File, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	layout.ReadOnly = append(slices.Clone(layout.ReadOnly), self)
	args, err := layout.Args()
	if err != nil {
		return nil, nil, err
	}
	control, initsEnd, err := socketPair()
	if err != nil {
		return nil, nil, err
	}
	defer initsEnd.Close()
	complaints, complaintsEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, control.Close())
	}
	defer complaintsEnd.Close()
	args = slices.Concat([]string{bubblewrap}, args, []string{"--as-pid-1", "--chdir", "/", self, InitVerb})
	pid, err := syscall.ForkExec(bubblewrap, args, &syscall.ProcAttr{
		Env:   []string{"GOMAXPROCS=1"},
		Files: []uintptr{os.Stdin.Fd(), stdout.Fd(), complaintsEnd.Fd(), initsEnd.Fd(), stderr.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("bubblewrap: %w", err), control.Close(), complaints.Close())
	}
	return &Process{Wrapper: pid, control: control, reports: json.NewDecoder(control)}, complaints, nil
}

func socketPair() (*os.File, *os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "control"), os.NewFile(uintptr(fds[1]), "control"), nil
}

// Wait returns how the command has ended. Other processes may still be running in the sandbox.
func (p *Process) Wait() syscall.WaitStatus {
	var ended report
	if err := p.reports.Decode(&ended); err != nil {
		return syscall.WaitStatus(syscall.SIGKILL) // The kernel sends this when a sandbox loses its first process.
	}
	return ended.Status
}

// Close kills whatever is still running in the sandbox.
func (p *Process) Close() error {
	return p.control.Close()
}

// IsWrapper reports whether a process is bubblewrap or the sandbox's first process, and so not the command's work.
func (p *Process) IsWrapper(other proc.Process) bool {
	return other.PID == p.Wrapper || other.Parent == p.Wrapper
}
