// Package proc finds programs and processes, and ends processes without trusting a stored pid.
package proc

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"andon/internal/wait"
)

// Environ formats variables as sorted NAME=value pairs.
func Environ(variables map[string]string) []string {
	env := make([]string, 0, len(variables))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	return env
}

// LookPath finds a program on the PATH in env, rather than on this process's PATH. It skips relative folders.
func LookPath(program string, env []string) (string, error) {
	if strings.Contains(program, "/") {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("the program %s is missing, or is not executable", program)
		}
		return path, nil
	}
	for _, pair := range env {
		dirs, isPath := strings.CutPrefix(pair, "PATH=")
		if !isPath {
			continue
		}
		for _, dir := range filepath.SplitList(dirs) {
			if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("the program %q is not on PATH", program)
}

const scanInterval = 25 * time.Millisecond

// EndMarked ends every process that has the NAME=value pair in its environment. It sends SIGTERM first, and SIGKILL
// once the grace period has passed. It returns when no such process is left.
func EndMarked(ctx context.Context, pair string, grace time.Duration) error {
	killAt := time.Now().Add(grace)
	terminated := map[int]bool{}
	emptyScans := 0
	return wait.Until(ctx, scanInterval, func() (bool, error) {
		found, err := findMarked(pair)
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
			// A signal fails if the process has just ended, so the errors are ignored.
			if time.Now().After(killAt) {
				_ = process.Kill()
			} else if !terminated[process.Pid] {
				terminated[process.Pid] = true
				_ = process.Signal(syscall.SIGTERM)
			}
			_ = process.Release()
		}
		return false, nil
	})
}

func isSelf(pid int) bool {
	return pid == os.Getpid()
}
