package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/text"
)

// obstacle is something of a person's that keeps a base from moving.
type obstacle struct {
	// evidence says what is in the way, and what to do about it.
	evidence string
	files    []string
}

func (o *obstacle) Error() string {
	return o.evidence
}

func inTheWay(format string, args ...any) error {
	return &obstacle{evidence: fmt.Sprintf(format, args...)}
}

// findObstacle returns an [*obstacle] if a move would disturb a person's work.
func (j Job) findObstacle(ctx context.Context, m move, checkouts []checkout) error {
	if locks := locksOf(j.Repository, m.branch, checkouts); len(locks) > 0 {
		return inTheWay("git has locked %s with %s: let that git finish, or delete the file if none is running",
			m.branch, locks[0])
	}
	if len(checkouts) == 0 {
		return nil
	}
	c := checkouts[0]
	switch {
	case len(checkouts) > 1:
		return inTheWay("%s is checked out in both %s and %s: switch one of them to another branch",
			m.branch, c.path, checkouts[1].path)
	case c.path == "":
		return inTheWay("%s is checked out in a folder that %s does not name: switch to another branch there, "+
			"or set core.worktree to that folder", m.branch, c.gitDir)
	case c.operation != "":
		return inTheWay("%s is in the middle of %s on %s: finish or abort it", c.path, c.operation, m.branch)
	case !exists(c.path):
		return inTheWay("%s is checked out in %s, which is missing: bring it back, or remove that worktree",
			m.branch, c.path)
	case j.isCardsWorktree(c.path):
		// A worker may have configured programs there, and Andon switches it back once its run closes.
		return inTheWay("%s is checked out in %s, which is a card's worktree: wait for that card's run to end, "+
			"or switch it back to the card's branch", m.branch, c.path)
	}
	if err := j.findReplacedSubmodule(ctx, m, c); err != nil {
		return err
	}
	files, err := j.changesInTheWay(ctx, m, c)
	if len(files) == 0 || err != nil {
		return err
	}
	return filesInTheWay(m.branch, c, files)
}

// isCardsWorktree reports whether a path is in the folder that holds the worktrees of all cards.
func (j Job) isCardsWorktree(path string) bool {
	cards, _ := os.Stat(filepath.Dir(j.Worktree)) // A missing folder is not the same as any other.
	parent, _ := os.Stat(filepath.Dir(path))
	return os.SameFile(cards, parent)
}

// locksOf lists git's lock files that keep a branch from moving.
func locksOf(repository, branch string, checkouts []checkout) []string {
	locks := []string{lockOfBranch(repository, branch)}
	for _, c := range checkouts {
		for _, name := range []string{"index.lock", "HEAD.lock", "ORIG_HEAD.lock"} {
			locks = append(locks, filepath.Join(c.gitDir, name))
		}
	}
	return slices.DeleteFunc(locks, func(lock string) bool { return !exists(lock) })
}

const maxFilesNamed = 10

func filesInTheWay(branch string, c checkout, files []string) error {
	return &obstacle{
		evidence: fmt.Sprintf("%s is checked out in %s, where your uncommitted changes to %s are in the way: "+
			"commit, stash or move them, or switch to another branch",
			branch, c.path, text.JoinFirst(files, maxFilesNamed, text.SingleLine)),
		files: files[:min(len(files), maxFilesNamed)],
	}
}

// filesRefused returns the files that git lists when it refuses to overwrite them. Only git notices an edit to a file
// that it was told to assume unchanged.
func filesRefused(output string) []string {
	var files []string
	for line := range strings.Lines(output) {
		if file, listed := strings.CutPrefix(line, "\t"); listed {
			files = append(files, strings.TrimSuffix(file, "\n"))
		}
	}
	return files
}
