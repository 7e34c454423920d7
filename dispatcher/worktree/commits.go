package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Committing is what a commit in a worktree needs from outside it, which an agent's sandbox would hide.
type Committing struct {
	Folders     []string // of the repository: neither its settings, its hooks nor its own index
	Name, Email string
}

// Committing leaves out what git cannot say, as the agent's own commit will then give the reason.
func (t Tree) Committing(ctx context.Context) (c Committing) {
	paths, _ := t.pinned().ask(ctx, t.Path, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	if own, common, found := strings.Cut(paths, "\n"); found {
		c.Folders = []string{own}
		for _, name := range []string{"objects", "refs", "reftable", "logs"} {
			if _, err := os.Stat(filepath.Join(common, name)); err == nil {
				c.Folders = append(c.Folders, filepath.Join(common, name))
			}
		}
	}
	c.Name, _ = t.pinned().ask(ctx, t.Path, "config", "user.name")
	c.Email, _ = t.pinned().ask(ctx, t.Path, "config", "user.email")
	return c
}
