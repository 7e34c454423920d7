package worktree

import (
	"context"
	"path/filepath"

	"andon/internal/task"
)

// CommitAccess is what `git commit` needs from outside the worktree, which an agent's sandbox would otherwise hide.
type CommitAccess struct {
	// Folders are the parts of the repository that a commit writes to.
	// They leave out its settings, its hooks and the index of its own checkout.
	Folders []string
	// Name and Email identify the author.
	Name, Email string
}

// CommitAccess returns what a commit in the prepared worktree needs. It ignores errors, because the agent's own commit
// will report them. A reviewer gets nothing.
func (j Job) CommitAccess(ctx context.Context) CommitAccess {
	var access CommitAccess
	c, err := j.load(ctx)
	if err != nil || j.Stage == task.StageReview || c.tree.admin == "" {
		return access
	}
	access.Folders = []string{c.tree.admin}
	for _, name := range []string{"objects", "refs", "reftable", "logs", "lfs"} {
		if folder := filepath.Join(j.Repository, name); exists(folder) {
			access.Folders = append(access.Folders, folder)
		}
	}
	access.Name, _ = c.tree.runner().output(ctx, "config", "user.name")
	access.Email, _ = c.tree.runner().output(ctx, "config", "user.email")
	return access
}
