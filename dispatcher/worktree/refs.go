package worktree

import (
	"context"
	"path/filepath"
)

// branchRef returns the full name of a branch, which git cannot mistake for a tag, a file or an option.
func branchRef(branch string) string {
	return "refs/heads/" + branch
}

// commitOf returns the commit that a revision names, or "" if there is none.
func (r runner) commitOf(ctx context.Context, revision string) (string, error) {
	commit, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if exitCode(err) == 1 {
		return "", nil
	}
	return commit, err
}

// treeOf returns the id of a commit's tree.
func (r runner) treeOf(ctx context.Context, commit string) (string, error) {
	return r.output(ctx, "rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
}

// contains reports whether a commit is tip or one of its ancestors.
func (r runner) contains(ctx context.Context, tip, commit string) (bool, error) {
	if tip == commit {
		return true, nil
	}
	return r.test(ctx, "merge-base", "--is-ancestor", commit, tip)
}

// firstCommit returns the commit of the first revision that names one, or "". It skips empty revisions.
func (r runner) firstCommit(ctx context.Context, revisions ...string) (string, error) {
	for _, revision := range revisions {
		if revision == "" {
			continue
		}
		if commit, err := r.commitOf(ctx, revision); commit != "" || err != nil {
			return commit, err
		}
	}
	return "", nil
}

// existingCommits returns the commits of those revisions that name one.
func (r runner) existingCommits(ctx context.Context, revisions []string) ([]string, error) {
	var commits []string
	for _, revision := range revisions {
		commit, err := r.firstCommit(ctx, revision)
		if err != nil {
			return nil, err
		}
		if commit != "" {
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// targetOf returns the ref that a symbolic ref points to, or "" if it is missing or names a commit.
func (r runner) targetOf(ctx context.Context, ref string) (string, error) {
	target, err := r.output(ctx, "symbolic-ref", "--quiet", ref)
	if exitCode(err) == 1 {
		return "", nil
	}
	return target, err
}

// privateRef names a ref that lasts as long as a worktree, and keeps a commit from git's garbage collection.
func privateRef(worktree, name string) string {
	return "refs/andon/" + filepath.Base(worktree) + "/" + name
}

func privateRefs(worktree string) []string {
	return []string{privateRef(worktree, "base"), privateRef(worktree, "undone")}
}
