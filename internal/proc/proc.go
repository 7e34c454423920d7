// Package proc finds programs and processes, and ends processes without trusting a stored pid.
package proc

import (
	"context"
	"os"
	"slices"
	"syscall"
	"time"

	"andon/internal/wait"
)

// Process is an entry in the system's process table.
type Process struct {
	PID, Parent, Group, Session int
	// Name is the name of the program, or the start of the title that the process has given itself.
	Name    string
	Started time.Time
	// Paused is true if a signal such as SIGSTOP has stopped the process.
	Paused bool
	// Zombie is true if the process has ended, and its parent has yet to collect its status.
	Zombie bool

	// identity tells the process from a later one that has the same pid.
	identity string
	// commandLine includes the environment. It is set only where that cannot be read for one process at a time.
	commandLine string //nolint:unused // Linux does not need it.
}

// Signal signals the process, unless it has ended. It never reaches another process that has been given its pid.
func (p Process) Signal(signal syscall.Signal) {
	// FindProcess opens a pidfd on Linux, so the pid cannot change hands between the check and the signal.
	handle, err := os.FindProcess(p.PID)
	if err != nil {
		return
	}
	defer func() { _ = handle.Release() }()
	if p.stillExists() {
		_ = handle.Signal(signal) // This fails if the process has just ended.
	}
}

// Selector picks some of the processes that have not ended.
type Selector func([]Process) []Process

// Where selects the processes that a function accepts.
func Where(accept func(Process) bool) Selector {
	return func(all []Process) []Process {
		return slices.DeleteFunc(slices.Clone(all), func(p Process) bool { return !accept(p) })
	}
}

// Marked selects the processes that have all of the NAME=value pairs in their environment.
func Marked(pairs ...string) Selector {
	return Where(func(p Process) bool {
		return !slices.ContainsFunc(pairs, func(pair string) bool { return !p.HasVariable(pair) })
	})
}

// Following extends a selector to the descendants of what it selects. The result also remembers every process that
// it has selected, because ending a parent breaks the only link to its children.
func Following(selector Selector) Selector {
	seen := map[int]string{}
	return func(all []Process) []Process {
		roots := Where(func(p Process) bool { return seen[p.PID] == p.identity })(all)
		found := withDescendants(append(roots, selector(all)...), all)
		for _, p := range found {
			seen[p.PID] = p.identity
		}
		return found
	}
}

// withDescendants returns some processes and all of their descendants, each of them once.
func withDescendants(roots, all []Process) []Process {
	children := map[int][]Process{}
	for _, p := range all {
		children[p.Parent] = append(children[p.Parent], p)
	}
	var found []Process
	visited := map[int]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; !visited[p.PID] {
			visited[p.PID] = true
			found = append(found, p)
			queue = append(queue, children[p.PID]...)
		}
	}
	return found
}

// Find returns the selected processes, which never include this one.
func Find(selector Selector) ([]Process, error) {
	all, err := list()
	if err != nil {
		return nil, err
	}
	return selector(slices.DeleteFunc(all, func(p Process) bool { return p.Zombie })), nil
}

const scanInterval = 25 * time.Millisecond

// End sends SIGTERM to the selected processes, and SIGKILL once the grace period has passed.
// It returns when no such process is left.
func End(ctx context.Context, selector Selector, grace time.Duration) error {
	killAt := time.Now().Add(grace)
	terminated := map[int]bool{}
	emptyScans := 0
	return wait.Until(ctx, scanInterval, func() (bool, error) {
		found, err := Find(selector)
		if err != nil {
			return false, err
		}
		if len(found) == 0 {
			// One empty scan is not proof, because a process has no visible environment in the middle of an exec.
			emptyScans++
			return emptyScans == 2, nil
		}
		emptyScans = 0
		for _, process := range found {
			if time.Now().After(killAt) {
				process.Signal(syscall.SIGKILL)
			} else if !terminated[process.PID] {
				terminated[process.PID] = true
				process.Signal(syscall.SIGTERM)
			}
		}
		return false, nil
	})
}

// EndMarked ends every process that has the NAME=value pair in its environment.
func EndMarked(ctx context.Context, pair string, grace time.Duration) error {
	return End(ctx, Marked(pair), grace)
}
