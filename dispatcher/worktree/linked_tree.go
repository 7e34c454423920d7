package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"andon/internal/remove"
)

// linkedTree is a linked worktree: a card's own, or a throwaway one.
type linkedTree struct {
	git        Git
	repository string
	path       string
	// admin is the folder in the repository that has the worktree's HEAD and index.
	admin string
	// confined is true if the files are those of a worker that may not use the owner's keys.
	confined bool
}

// runner returns a runner for the worktree. Call [linkedTree.relink] first if a worker's program has run there.
// A card always has all of the files, because a check that sees only some of them proves nothing.
func (w linkedTree) runner() runner {
	return w.git.at(w.path).with("GIT_DIR="+w.admin, "GIT_WORK_TREE="+w.path).
		set("core.sparseCheckout", "false").set("core.ignoreStat", "false").set("core.safecrlf", "false")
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
		filepath.Join(w.admin, "commondir"): commonDirLink,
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
	if err := w.runHook(ctx, args); err != nil {
		return fmt.Errorf("the repository's post-checkout hook failed: %w", err)
	}
	return nil
}

func (w linkedTree) runHook(ctx context.Context, shellArgs []string) error {
	git := w.git.at(w.path).logged()
	if w.git.RunHook != nil {
		return w.git.RunHook(append([]string{"/bin/sh"}, shellArgs...), w.path, git.environment())
	}
	return git.exec(ctx, nil, "post-checkout", "/bin/sh", shellArgs)
}

// discard removes the worktree, whatever is in it.
func (w *linkedTree) discard(ctx context.Context) error {
	if err := w.unregister(ctx); err != nil {
		return err
	}
	return remove.All(w.path)
}
