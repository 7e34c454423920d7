package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// linkedTree is a linked worktree: a card's own, or a throwaway one.
type linkedTree struct {
	git        Git
	trusted    []setting
	repository string
	path       string
	// admin is the folder in the repository that has the worktree's HEAD and index.
	admin string
}

// runner returns a runner for the worktree. Call [linkedTree.relink] first if a worker's program has run there.
// A card always has all of the files, because a check that sees only some of them proves nothing.
func (w linkedTree) runner() runner {
	return w.git.at(w.path).with("GIT_DIR="+w.admin, "GIT_WORK_TREE="+w.path).
		set("core.sparseCheckout", "false").set("core.ignoreStat", "false").set("core.safecrlf", "false")
}

// register tells git of the worktree, and checks out no files. The arguments are those of `git worktree add` after
// the path. Any files that are already at the path stay there.
func (w *linkedTree) register(ctx context.Context, args ...string) error {
	if err := os.MkdirAll(filepath.Dir(w.path), 0o700); err != nil {
		return err
	}
	path := w.path
	if hasEntries(w.path) {
		// Git insists on an empty folder, so it is given one, and relink then points it at the real one.
		temp, err := os.MkdirTemp("", "andon-worktree-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(temp)
		path = filepath.Join(temp, filepath.Base(w.path))
	}
	// Adding a worktree fails on the half-written files of another. This takes milliseconds, unlike the checkout.
	return withLock(ctx, w.repository, func() error {
		if err := w.removeAdmin(); err != nil {
			return err
		}
		add := append([]string{"worktree", "add", "--quiet", "--no-checkout", path}, args...)
		if err := w.git.in(w.repository).run(ctx, add...); err != nil {
			return err
		}
		w.admin = adminNamedBy(path)
		return w.relink()
	})
}

// adminNamedBy returns the folder that a worktree's .git file names, which a worker may have rewritten.
func adminNamedBy(worktree string) string {
	target, found := strings.CutPrefix(contentOf(filepath.Join(worktree, ".git")), "gitdir: ")
	if !found {
		return ""
	}
	return absolute(target, realPath(worktree))
}

// absolute reads the content of one of git's files that hold a path.
func absolute(content, folder string) string {
	path := strings.TrimSuffix(content, "\n")
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// findAdmin returns the folder in which a repository keeps a worktree's HEAD, or "" if the worktree is not registered.
func findAdmin(repository, worktree string) string {
	gitFile := filepath.Join(realPath(worktree), ".git")
	entries, _ := os.ReadDir(filepath.Join(repository, "worktrees")) // It is missing until the first is added.
	for _, entry := range entries {
		admin := filepath.Join(repository, "worktrees", entry.Name())
		target := contentOf(filepath.Join(admin, "gitdir"))
		// A git that was killed may not have written the path yet.
		if absolute(target, admin) == gitFile || target == "" && entry.Name() == filepath.Base(worktree) {
			return admin
		}
	}
	return ""
}

var validHead = regexp.MustCompile(`^(ref: refs/\S+|[0-9a-f]{40,64})\n?$`)

// relink undoes whatever a worker has done to send git to another repository or to other settings, and removes the
// locks of commands that were killed. No process may be using the worktree.
func (w linkedTree) relink() error {
	gitFile := filepath.Join(realPath(w.path), ".git")
	if isFolder(gitFile) {
		// The worker has started a repository of its own. It is kept, as a nested one.
		folder, err := os.MkdirTemp(w.path, "replaced-git-")
		if err != nil {
			return err
		}
		if err := os.Rename(gitFile, filepath.Join(folder, ".git")); err != nil {
			return err
		}
	}
	links := map[string]string{
		gitFile:                             "gitdir: " + w.admin + "\n",
		filepath.Join(w.admin, "gitdir"):    gitFile + "\n",
		filepath.Join(w.admin, "commondir"): "../..\n",
	}
	if head := filepath.Join(w.admin, "HEAD"); !validHead.MatchString(contentOf(head)) {
		links[head] = "ref: refs/heads/.invalid\n" // Git reads this as a branch with no commit.
	}
	for path, content := range links {
		if err := ensureFile(path, content); err != nil {
			return err
		}
	}
	unwanted := []string{"config.worktree", "info/sparse-checkout", "index.lock", "HEAD.lock", "ORIG_HEAD.lock"}
	if !isFile(w.indexFile()) {
		unwanted = append(unwanted, "index")
	}
	for _, name := range unwanted {
		if path := filepath.Join(w.admin, name); isFolder(filepath.Dir(path)) {
			if err := os.RemoveAll(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w linkedTree) indexFile() string {
	return filepath.Join(w.admin, "index")
}

// populate checks out the files of a worktree that has just been registered at a commit, as `git worktree add` would.
func (w linkedTree) populate(ctx context.Context, commit string) error {
	if err := w.runner().logged().run(ctx, "read-tree", "-v", "--reset", "-u", commit); err != nil {
		return err
	}
	if err := w.updateSubmodules(ctx, nil); err != nil {
		return err
	}
	if w.git.hook == "" {
		return nil
	}
	w.git.say("running the post-checkout hook")
	// The shell starts the hook, because git also accepts one that has no #! line.
	args := []string{"-c", `"$0" "$@" >&2`, w.git.hook, strings.Repeat("0", len(commit)), commit, "1"}
	if err := w.git.at(w.path).logged().exec(ctx, nil, "post-checkout", "/bin/sh", args); err != nil {
		return fmt.Errorf("the repository's post-checkout hook failed: %w", err)
	}
	return nil
}

// discard removes the worktree, whatever is in it.
func (w *linkedTree) discard(ctx context.Context) error {
	if err := removeAll(w.path); err != nil {
		return err
	}
	return w.unregister(ctx)
}

// unregister makes git forget the worktree.
func (w *linkedTree) unregister(ctx context.Context) error {
	if w.admin == "" && findAdmin(w.repository, w.path) == "" {
		return nil
	}
	return withLock(ctx, w.repository, w.removeAdmin)
}

// removeAdmin must be called with the repository's lock. Unlike `git worktree prune`, it leaves other worktrees alone.
func (w *linkedTree) removeAdmin() error {
	if w.admin == "" {
		w.admin = findAdmin(w.repository, w.path)
	}
	if w.admin == "" {
		return nil
	}
	// Without this file git ignores the folder, so other cards' commands never read it while it is half deleted.
	_ = os.Remove(filepath.Join(w.admin, "gitdir"))
	err := removeAll(w.admin)
	w.admin = ""
	return err
}
