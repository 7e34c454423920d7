package worktree

import (
	"context"
	"fmt"
	"os"
	"strings"

	"andon/internal/task"
)

// Root is a repository in which cards can start.
type Root struct {
	// Path is the top folder of a checkout, or a bare repository. It is absolute, and has no links.
	Path string
	// Base is the branch that a new card would start from.
	Base string
}

// FindRoot finds the repository that a folder is in, and the branch that a base setting stands for there.
func (g Git) FindRoot(ctx context.Context, folder, baseSetting string) (Root, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return Root{}, fmt.Errorf("%s is not a folder that can be read: name a git repository", folder)
	}
	// Locate reports any other error.
	inCheckout, err := g.at(folder).output(ctx, "rev-parse", "--is-inside-work-tree")
	if strings.Contains(stderrOf(err), "not a git repository") {
		return Root{}, fmt.Errorf("%s is not in a git repository: name one, or run `git init` there and commit", folder)
	}
	location, err := g.Locate(ctx, folder)
	if err != nil {
		return Root{}, err
	}
	path := location.Repository
	if inCheckout == "true" {
		if path, err = g.at(folder).output(ctx, "rev-parse", "--show-toplevel"); err != nil {
			return Root{}, err
		}
	}

	c := &card{Job: Job{Git: g, GitJob: task.GitJob{Source: path, Location: location, Base: baseSetting}}}
	if err := c.resolveBase(ctx); err != nil {
		return Root{}, err
	}
	tip, err := c.knownBaseTip(ctx)
	if err != nil {
		return Root{}, err
	}
	if tip == "" {
		return Root{}, fmt.Errorf("the repository %s has no branch %s", path, c.baseBranch())
	}
	return Root{Path: path, Base: c.baseBranch()}, nil
}
