package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"andon/internal/logscan"
	"andon/internal/proc"
)

// gitTimeout allows for the first checkout of a large repository.
const gitTimeout = 15 * time.Minute

// git runs git in a folder. Its error wraps ENOSPC if the disk is full, and otherwise has git's own message.
func (t Tree) git(ctx context.Context, dir string, stdout io.Writer, args ...string) error {
	path, err := proc.LookPath("git", t.Env)
	if err != nil {
		return fmt.Errorf("%w: a worktree needs it", err)
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	options := []string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, append(options, args...)...)
	cmd.Env = append(slices.Clone(t.Env), "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // A hook may leave a process behind that holds the pipes open.

	err = cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if strings.Contains(stderr.String(), "No space left on device") {
		return fmt.Errorf("git %s: %w", args[0], syscall.ENOSPC)
	}
	// A hook may print a secret. It is masked first, because the error is shortened and could cut it in two.
	if line := logscan.ErrorLine(t.Secrets.Mask(stderr.String())); line != "" {
		return errors.New(line)
	}
	return fmt.Errorf("git %s: %w", args[0], err)
}

// output runs git in a folder, and returns its trimmed output.
func (t Tree) output(ctx context.Context, dir string, args ...string) (string, error) {
	var out strings.Builder
	if err := t.git(ctx, dir, &out, args...); err != nil {
		return "", err
	}
	return strings.TrimSpace(out.String()), nil
}

// pinned returns a copy of the tree whose commands use only the worktree's own repository.
// Otherwise, if the worktree had lost its .git file, git would use any repository in a folder above it.
func (t Tree) pinned(extraEnv ...string) Tree {
	pins := []string{"GIT_DIR=" + filepath.Join(t.Path, ".git"), "GIT_WORK_TREE=" + t.Path}
	t.Env = slices.Concat(t.Env, pins, extraEnv)
	return t
}
