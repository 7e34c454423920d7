package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// checkout is a worktree that has a base checked out, or will return to it after an operation such as a rebase.
type checkout struct {
	// path is empty if git does not record where the files are.
	path   string
	gitDir string
	// operation names what a person is in the middle of, if anything.
	operation string
}

// inCheckout returns a runner that keeps the owner's settings, such as a sparse checkout.
func (g Git) inCheckout(c checkout) runner {
	return g.at(c.path).with("GIT_DIR="+c.gitDir, "GIT_WORK_TREE="+c.path)
}

// checkoutsOf finds the checkouts of a branch. It reads git's files, because `git worktree list` shows a worktree in
// the middle of a rebase as having no branch. The source is as for [Git.mainPath].
func (g Git) checkoutsOf(ctx context.Context, repository, source, branch string) ([]checkout, error) {
	gitDirs := []string{repository}
	linked, _ := os.ReadDir(filepath.Join(repository, "worktrees")) // Many repositories have none.
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(repository, "worktrees", entry.Name()))
	}

	var found []checkout
	for _, gitDir := range gitDirs {
		head, err := g.headOf(ctx, gitDir)
		if err != nil {
			return nil, err
		}
		isOut := head == branchRef(branch)
		c := checkout{gitDir: gitDir, operation: operationOn(gitDir, branch, isOut)}
		if !isOut && c.operation == "" {
			continue
		}
		var hasFiles bool
		if gitDir != repository {
			c.path, hasFiles = linkedPath(gitDir)
		} else if c.path, hasFiles, err = g.mainPath(ctx, repository, source); err != nil {
			return nil, err
		}
		if hasFiles {
			found = append(found, c)
		}
	}
	return found, nil
}

// headOf returns the ref that a worktree has checked out, or "" if it has none.
func (g Git) headOf(ctx context.Context, gitDir string) (string, error) {
	file := filepath.Join(gitDir, "HEAD")
	ref, isRef := strings.CutPrefix(strings.TrimSpace(contentOf(file)), "ref: ")
	switch {
	case ref == branchRef(".invalid"), exists(file) && !isFile(file):
		// The repository keeps its refs in a reftable, or has a link here, and only git can read those.
		return g.in(gitDir).targetOf(ctx, "HEAD")
	case isRef:
		return ref, nil
	default:
		return "", nil
	}
}

// operationOn names the unfinished operation of a worktree that involves a branch, or returns "".
func operationOn(gitDir, branch string, isOut bool) string {
	names := func(file, name string) bool {
		return slices.Contains(strings.Fields(contentOf(filepath.Join(gitDir, file))), name)
	}
	has := func(file string) bool {
		return isOut && exists(filepath.Join(gitDir, file))
	}
	ref := branchRef(branch)
	switch {
	case names("rebase-merge/head-name", ref), names("rebase-merge/update-refs", ref),
		names("rebase-apply/head-name", ref):
		return "a rebase"
	case names("BISECT_START", branch):
		return "a bisection"
	case has("MERGE_HEAD"):
		return "a merge"
	case has("REVERT_HEAD"):
		return "a revert"
	case has("CHERRY_PICK_HEAD"), has("sequencer"):
		return "a cherry-pick"
	case has("rebase-apply"):
		return "git am"
	default:
		return ""
	}
}

// linkedPath returns the folder of a linked worktree. One that was deleted has no files, unless it is locked,
// which says that it is on a disk that will be back.
func linkedPath(gitDir string) (path string, hasFiles bool) {
	link := strings.TrimSpace(contentOf(filepath.Join(gitDir, "gitdir")))
	if link == "" {
		return "", false
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(gitDir, link)
	}
	return filepath.Dir(link), exists(link) || exists(filepath.Join(gitDir, "locked"))
}

// mainPath returns the folder of a repository's main worktree. A bare repository has no files. If the git folder is
// kept elsewhere, nothing in it names the worktree, which is then found only if a workspace's source is in it.
func (g Git) mainPath(ctx context.Context, repository, source string) (path string, hasFiles bool, err error) {
	// The second question fails in a bare repository, but only after the first has been answered.
	out, err := g.in(repository).output(ctx, "rev-parse", "--is-bare-repository", "--show-toplevel")
	bare, top, _ := strings.Cut(out, "\n")
	switch {
	case bare == "true":
		return "", false, nil
	case err != nil:
		return "", false, err
	case top != repository: // The setting core.worktree names it, as it does for a submodule.
		return top, true, nil
	case filepath.Base(repository) == ".git":
		return filepath.Dir(repository), true, nil
	}
	out, _ = g.at(source).output(ctx, "rev-parse", "--absolute-git-dir", "--show-toplevel") // The source may be gone.
	if gitDir, top, _ := strings.Cut(out, "\n"); gitDir == repository {
		return top, true, nil
	}
	return "", true, nil
}
