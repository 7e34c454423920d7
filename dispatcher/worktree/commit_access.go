package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// CommitAccess is what `git commit` needs from outside the worktree, which an agent's sandbox would otherwise hide.
type CommitAccess struct {
	// Folders are the parts of the repository that a commit writes to.
	// They leave out its settings, its hooks and the index of its own checkout.
	Folders []string
	// Name and Email identify the author.
	Name, Email string
}

// CommitAccess asks git what a commit needs. It ignores errors, because the agent's own commit will report them.
func (t Tree) CommitAccess(ctx context.Context) CommitAccess {
	var access CommitAccess
	paths, _ := t.pinned().output(ctx, t.Path, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	if gitDir, common, found := strings.Cut(paths, "\n"); found {
		access.Folders = []string{gitDir}
		for _, name := range []string{"objects", "refs", "reftable", "logs"} {
			if _, err := os.Stat(filepath.Join(common, name)); err == nil {
				access.Folders = append(access.Folders, filepath.Join(common, name))
			}
		}
	}
	access.Name, _ = t.pinned().output(ctx, t.Path, "config", "user.name")
	access.Email, _ = t.pinned().output(ctx, t.Path, "config", "user.email")
	return access
}
