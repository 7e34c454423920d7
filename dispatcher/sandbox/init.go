package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"andon/internal/proc"
)

// InitVerb is the argument that makes Andon's binary the first process of a sandbox.
const InitVerb = "sandbox-init"

// These are the files that this process inherits.
const (
	// controlFD is a socket to the process that has started the sandbox.
	controlFD = 3 + iota
	// stderrFD is for the command, whose output must not be taken for a message of bubblewrap's.
	stderrFD
)

// report is a message on the control socket. The first has PID or Error, and the second has Status.
// An upgrade can put a newer binary at the other end, so none of its keys, or of [proc.Command], may be renamed.
type report struct {
	PID    int                `json:"pid"`
	Error  string             `json:"error"`
	Status syscall.WaitStatus `json:"status"`
}

// Init is the main function of a sandbox's first process. It starts the command that it is sent, and reports how that
// ends. Bubblewrap's own would report a signal as an exit code, and kill the remaining processes with no warning.
func Init() error {
	syscall.CloseOnExec(controlFD)
	syscall.CloseOnExec(stderrFD)
	control := os.NewFile(controlFD, "control")
	if err := proc.ForbidTracing(); err != nil {
		return err
	}
	// A script may signal every process that it can see. Signals are caught, because a child inherits ignored ones.
	signal.Notify(make(chan os.Signal, 1))

	var command proc.Command
	if err := json.NewDecoder(control).Decode(&command); err != nil {
		return err
	}
	go func() {
		// The socket closes when the keeper dies. The kernel ends the whole sandbox with this process.
		_, _ = io.Copy(io.Discard, control)
		os.Exit(1)
	}()
	reports := json.NewEncoder(control)
	pid, err := startCommand(command)
	if err != nil {
		return reports.Encode(report{Error: err.Error()})
	}
	if err := reports.Encode(report{PID: pid}); err != nil {
		return err
	}
	return reapAll(pid, reports)
}

// startCommand looks for the program again, because it may be hidden here, or be in a cache and nowhere else.
func startCommand(command proc.Command) (pid int, err error) {
	command.Path, err = proc.LookPath(cmp.Or(command.Path, command.Args[0]), command.Env)
	if err != nil {
		return 0, fmt.Errorf("in the sandbox, %w", err)
	}
	return command.Start(os.Stdout, os.NewFile(stderrFD, "stderr"))
}

// reapAll returns once every other process of the sandbox has ended.
func reapAll(command int, reports *json.Encoder) error {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case errors.Is(err, syscall.ECHILD):
			return nil
		case err != nil:
			return err
		case pid == command:
			command = 0 // A later process can reuse the pid.
			if err := reports.Encode(report{Status: status}); err != nil {
				return err
			}
		}
	}
}
