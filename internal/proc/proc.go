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
)

// Environ writes variables as the sorted NAME=value pairs that a process takes.
func Environ(variables map[string]string) []string {
	env := make([]string, 0, len(variables))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	return env
}

// LookPath finds a program on the PATH of env, which need not be this process's.
func LookPath(program string, env []string) (string, error) {
	if strings.Contains(program, "/") {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("the program %s is missing, or is not executable", program)
		}
		return path, nil
	}
	for _, pair := range env {
		if dirs, ok := strings.CutPrefix(pair, "PATH="); ok {
			for _, dir := range filepath.SplitList(dirs) {
				if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
					return path, nil
				}
			}
		}
	}
	return "", fmt.Errorf("the program %q is not on PATH", program)
}

const lookAgain = 25 * time.Millisecond

// EndMarked ends every process that has the NAME=value pair in its environment:
// with SIGTERM, and after the grace with SIGKILL. It returns once none is left.
func EndMarked(ctx context.Context, pair string, grace time.Duration) error {
	killAt := time.Now().Add(grace)
	warned := map[int]bool{}
	// One empty look proves little: a process shows no environment while it starts another program.
	for empty := 0; empty < 2; {
		found, err := marked(pair)
		if err != nil {
			return err
		}
		if empty++; len(found) > 0 {
			empty = 0
		}
		for _, process := range found {
			if time.Now().After(killAt) {
				_ = process.Kill() // it may have just ended
			} else if !warned[process.Pid] {
				warned[process.Pid] = true
				_ = process.Signal(syscall.SIGTERM)
			}
			_ = process.Release()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lookAgain):
		}
	}
	return nil
}

func isSelf(pid int) bool {
	return pid == os.Getpid()
}
