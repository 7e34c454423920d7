package worktree

import (
	"errors"
	"os/exec"
	"strings"
	"syscall"

	"andon/internal/logscan"
)

// gitError is the failure of a git command or of a hook.
type gitError struct {
	command string
	// stderr is the end of the command's standard error, with secrets masked.
	stderr string
	cause  error
}

// Error returns git's own reason, if it gave one.
func (e *gitError) Error() string {
	if line := logscan.ErrorLine(e.stderr); line != "" {
		return line
	}
	return e.command + ": " + e.cause.Error()
}

// Unwrap includes ENOSPC if the disk is full.
func (e *gitError) Unwrap() []error {
	if strings.Contains(e.stderr, "No space left on device") || strings.Contains(e.stderr, "Out of diskspace") {
		return []error{e.cause, syscall.ENOSPC}
	}
	return []error{e.cause}
}

// exitCode returns the code with which a command failed, 0 for no error, and -1 if the command did not exit.
func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}

// stderrOf returns what a failed command wrote to its standard error, with secrets masked.
func stderrOf(err error) string {
	if failure, ok := errors.AsType[*gitError](err); ok {
		return failure.stderr
	}
	return ""
}

const tailSize = 64 << 10

// tail keeps the end of what is written to it.
type tail struct {
	kept []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-tailSize):]
	return len(p), nil
}

func (t *tail) String() string {
	return string(t.kept)
}
