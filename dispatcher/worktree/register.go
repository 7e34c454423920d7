package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/remove"
)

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
		add := append([]string{"add", "--quiet", "--no-checkout", path}, args...)
		if _, err := w.worktreeCommand(ctx, add...); err != nil {
			return err
		}
		w.admin = adminNamedBy(path)
		return w.relink()
	})
}

// worktreeCommand runs `git worktree`, and must be called with the repository's lock.
func (w linkedTree) worktreeCommand(ctx context.Context, args ...string) ([]string, error) {
	args = append([]string{"worktree"}, args...)
	fields, err := w.git.in(w.repository).fields(ctx, args...)
	if !strings.Contains(stderrOf(err), "commondir") {
		return fields, err
	}
	// A git that was killed while it added a worktree has left this file empty, which stops every later one.
	admins, _ := os.ReadDir(filepath.Join(w.repository, "worktrees"))
	for _, admin := range admins {
		file := filepath.Join(w.repository, "worktrees", admin.Name(), "commondir")
		if isFile(file) && hasContent(file, "") {
			if err := ensureFile(file, commonDirLink); err != nil {
				return nil, err
			}
		}
	}
	return w.git.in(w.repository).fields(ctx, args...)
}

// commonDirLink leads from a worktree's folder in the repository to the repository.
const commonDirLink = "../..\n"

// adminNamedBy returns the folder that a worktree's .git file names, which a worker may have rewritten.
func adminNamedBy(worktree string) string {
	target, found := strings.CutPrefix(contentOf(filepath.Join(worktree, ".git")), "gitdir: ")
	if !found {
		return ""
	}
	return pathInGitFile(target, realPath(worktree))
}

// pathInGitFile reads the content of one of git's files that hold a path.
func pathInGitFile(content, folder string) string {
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
		// The data folder may have been moved, and a git that was killed may not have written the path yet.
		isOrphan := target == "" || !exists(pathInGitFile(target, admin))
		if pathInGitFile(target, admin) == gitFile || isOrphan && entry.Name() == filepath.Base(worktree) {
			return admin
		}
	}
	return ""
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
	err := remove.All(w.admin)
	w.admin = ""
	return err
}
