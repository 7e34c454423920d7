// Package worktree creates a git worktree for a card, and reports what a run has changed in it.
// It never merges or commits, and never changes the repository's own checkout.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"andon/internal/secret"
	"andon/internal/task"
)

// Tree is a worktree, and the environment that git runs with.
type Tree struct {
	Path string
	Env  []string
	// Secrets are masked in the errors that quote git and its hooks.
	Secrets secret.Set
}

// Head returns the commit that the worktree is on.
func (t Tree) Head(ctx context.Context) (string, error) {
	return t.pinned().output(ctx, t.Path, "rev-parse", "--verify", "HEAD")
}

// addMu serialises `git worktree add`, which can fail on the partly written files of another.
var addMu sync.Mutex

// Open creates the worktree, unless an earlier run has. If the branch does not exist, it starts from the branch of the
// card's parent, or else from HEAD.
func (t Tree) Open(ctx context.Context, repository, branch string, parents []task.Parent) error {
	if _, err := os.Stat(filepath.Join(t.Path, ".git")); err == nil {
		return nil
	}
	common, err := t.commonDir(ctx, repository)
	if err != nil {
		return fmt.Errorf("the workspace %s is not a git repository: name one, or use dir: for a plain folder (%w)",
			repository, err)
	}
	add := []string{"worktree", "add", "--quiet", t.Path, branch}
	if !t.hasCommit(ctx, repository, "refs/heads/"+branch) {
		start := t.startPoint(ctx, repository, common, parents)
		if !t.hasCommit(ctx, repository, start) {
			return fmt.Errorf("the repository %s has no commit to start from: make one", repository)
		}
		add = []string{"worktree", "add", "--quiet", "--no-track", "-b", branch, t.Path, start}
	}

	addMu.Lock()
	defer addMu.Unlock()
	if _, err := os.Lstat(t.Path); errors.Is(err, fs.ErrNotExist) {
		// If a person deleted the folder, git still has the worktree registered and would refuse to add it again.
		_ = t.git(ctx, repository, nil, "worktree", "remove", t.Path)
	}
	if err := t.git(ctx, repository, nil, add...); err != nil {
		return fmt.Errorf("no worktree could be made on the branch %s; "+
			"one that is checked out elsewhere needs another --branch (%w)", branch, err)
	}
	return nil
}

// commonDir returns the git folder that all of a repository's worktrees share, which identifies the repository.
func (t Tree) commonDir(ctx context.Context, repository string) (string, error) {
	return t.output(ctx, repository, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

func (t Tree) hasCommit(ctx context.Context, repository, revision string) bool {
	return t.git(ctx, repository, nil, "rev-parse", "--verify", "--quiet", revision+"^{commit}") == nil
}

// startPoint returns the parent's branch if exactly one parent worked in the same repository, and otherwise HEAD.
// With several such parents, any choice would be a guess.
func (t Tree) startPoint(ctx context.Context, repository, common string, parents []task.Parent) string {
	var branches []string
	for _, parent := range parents {
		if parent.Workspace.Kind != task.Worktree {
			continue
		}
		if parentCommon, _ := t.commonDir(ctx, parent.Workspace.Path); parentCommon == common {
			branches = append(branches, "refs/heads/"+parent.Branch)
		}
		if len(branches) > 1 {
			return "HEAD"
		}
	}
	if len(branches) == 1 && t.hasCommit(ctx, repository, branches[0]) {
		return branches[0]
	}
	return "HEAD"
}

// Dirty reports whether the worktree has uncommitted changes or untracked files.
func (t Tree) Dirty(ctx context.Context) (bool, error) {
	status, err := t.pinned().output(ctx, t.Path,
		"status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil {
		return false, err
	}
	return status != "", nil
}

// CheckDisposable returns an error if removing the worktree could lose work that is on no branch.
func (t Tree) CheckDisposable(ctx context.Context) error {
	dirty, err := t.Dirty(ctx)
	if err == nil && !dirty {
		dirty, err = t.hasHiddenEdits(ctx)
	}
	if err != nil {
		return fmt.Errorf("git cannot read it: %w", err)
	}
	branch, err := t.pinned().output(ctx, t.Path, "for-each-ref", "--count=1", "--contains=HEAD", "refs/heads")
	if err != nil {
		return fmt.Errorf("git cannot read it: %w", err)
	}
	if dirty {
		return errors.New("it has uncommitted changes")
	}
	if branch == "" {
		return errors.New("it has commits that are on no branch")
	}
	return nil
}

// hasHiddenEdits reports whether a file that is marked skip-worktree or assume-unchanged has been edited, which
// `git status` does not show. A file that is absent, as in a sparse checkout, holds no work.
func (t Tree) hasHiddenEdits(ctx context.Context) (bool, error) {
	files, err := t.pinned().output(ctx, t.Path, "ls-files", "-v")
	if err != nil || !markedFile.MatchString(files) {
		return false, err
	}
	// A new index has no marks.
	dir, err := os.MkdirTemp("", "andon-index-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	unmarked := t.pinned("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
	if err := unmarked.git(ctx, t.Path, nil, "read-tree", "HEAD"); err != nil {
		return false, err
	}
	edits, err := unmarked.output(ctx, t.Path, "diff", "--numstat", "--diff-filter=d")
	return edits != "", err
}

// markedFile matches a line of `git ls-files -v` for a file that is skip-worktree (S) or assume-unchanged (lower case).
var markedFile = regexp.MustCompile(`(?m)^[Sa-z] `)

// Remove deletes the worktree and keeps its branch.
func (t Tree) Remove(ctx context.Context) error {
	return t.git(ctx, t.Path, nil, "worktree", "remove", t.Path)
}
