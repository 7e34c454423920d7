// Package worktree gives a card a git worktree, and says what a run has changed in it.
// It never merges or commits, and never touches the repository's own checkout.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"andon/internal/logscan"
	"andon/internal/proc"
	"andon/internal/task"
)

// Tree is a worktree, and the environment that git runs with.
type Tree struct {
	Path string
	Env  []string
}

// A first checkout of a large repository takes a while.
const gitLimit = 15 * time.Minute

// git runs in a folder. Its error is git's own words, or ENOSPC.
func (t Tree) git(ctx context.Context, dir string, stdout io.Writer, args ...string) error {
	path, err := proc.LookPath("git", t.Env)
	if err != nil {
		return fmt.Errorf("%w: a worktree needs it", err)
	}
	ctx, cancel := context.WithTimeout(ctx, gitLimit)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, append([]string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"}, args...)...)
	cmd.Env = append(slices.Clone(t.Env), "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second
	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case strings.Contains(stderr.String(), "No space left on device"):
		return fmt.Errorf("git %s: %w", args[0], syscall.ENOSPC)
	default:
		return errors.New(cmp.Or(logscan.ErrorLine(stderr.String()), "git "+args[0]+": "+err.Error()))
	}
}

func (t Tree) ask(ctx context.Context, dir string, args ...string) (string, error) {
	var out strings.Builder
	err := t.git(ctx, dir, &out, args...)
	return strings.TrimSpace(out.String()), err
}

// pinned keeps git from finding a repository further up, should the worktree have lost its own.
func (t Tree) pinned(more ...string) Tree {
	t.Env = slices.Concat(t.Env, []string{"GIT_DIR=" + filepath.Join(t.Path, ".git"), "GIT_WORK_TREE=" + t.Path}, more)
	return t
}

// Head returns the commit that the worktree is on.
func (t Tree) Head(ctx context.Context) (string, error) {
	return t.pinned().ask(ctx, t.Path, "rev-parse", "--verify", "HEAD")
}

// One `git worktree add` can trip over the half-made files of another.
var adding sync.Mutex

// Open makes the worktree, unless an earlier attempt has. A new branch is cut from that of a parent, or else from HEAD.
func (t Tree) Open(ctx context.Context, repository, branch string, parents []task.Parent) error {
	if _, err := os.Stat(filepath.Join(t.Path, ".git")); err == nil {
		return nil
	}
	common, err := t.commonDir(ctx, repository)
	if err != nil {
		return fmt.Errorf("the workspace %s is not a git repository: name one, or use dir: for a plain folder (%w)", repository, err)
	}
	add := []string{"worktree", "add", "--quiet", t.Path, branch}
	if !t.has(ctx, repository, "refs/heads/"+branch) {
		start := t.start(ctx, repository, common, parents)
		if !t.has(ctx, repository, start) {
			return fmt.Errorf("the repository %s has no commit to start from: make one", repository)
		}
		add = []string{"worktree", "add", "--quiet", "--no-track", "-b", branch, t.Path, start}
	}

	adding.Lock()
	defer adding.Unlock()
	if _, err := os.Lstat(t.Path); errors.Is(err, fs.ErrNotExist) {
		_ = t.git(ctx, repository, nil, "worktree", "remove", t.Path) // git may remember one that a person has deleted
	}
	if err := t.git(ctx, repository, nil, add...); err != nil {
		return fmt.Errorf("no worktree could be made on the branch %s; one that is checked out elsewhere needs another --branch (%w)", branch, err)
	}
	return nil
}

func (t Tree) commonDir(ctx context.Context, repository string) (string, error) {
	return t.ask(ctx, repository, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

func (t Tree) has(ctx context.Context, repository, revision string) bool {
	return t.git(ctx, repository, nil, "rev-parse", "--verify", "--quiet", revision+"^{commit}") == nil
}

// start is the branch of the one parent in the same repository. With several, choosing one would be a guess.
func (t Tree) start(ctx context.Context, repository, common string, parents []task.Parent) string {
	var branches []string
	for _, parent := range parents {
		if parent.Workspace.Kind != task.Worktree || len(branches) > 1 {
			continue
		}
		if theirs, _ := t.commonDir(ctx, parent.Workspace.Path); theirs == common {
			branches = append(branches, "refs/heads/"+parent.Branch)
		}
	}
	if len(branches) == 1 && t.has(ctx, repository, branches[0]) {
		return branches[0]
	}
	return "HEAD"
}

// Dirty reports whether the worktree has changes that no commit holds.
func (t Tree) Dirty(ctx context.Context) (bool, error) {
	status, err := t.pinned().ask(ctx, t.Path, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return status != "", err
}

// CheckDisposable refuses a worktree that holds work which no branch does.
func (t Tree) CheckDisposable(ctx context.Context) error {
	dirty, dirtyErr := t.Dirty(ctx)
	branch, branchErr := t.pinned().ask(ctx, t.Path, "for-each-ref", "--count=1", "--contains=HEAD", "refs/heads")
	switch err := cmp.Or(dirtyErr, branchErr); {
	case err != nil:
		return fmt.Errorf("git cannot read it: %w", err)
	case dirty:
		return errors.New("it has uncommitted changes")
	case branch == "":
		return errors.New("it has commits that are on no branch")
	default:
		return nil
	}
}

// Remove has git delete the worktree, which leaves its branch.
func (t Tree) Remove(ctx context.Context) error {
	return t.git(ctx, t.Path, nil, "worktree", "remove", t.Path)
}
