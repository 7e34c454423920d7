package worktree

import (
	"context"
	"strings"

	"andon/internal/proc"
	"andon/internal/task"
)

// baseRef returns the ref at which [Job.baseTip] leaves a base.
func baseRef(land task.LandMode, forge task.Forge, branch string) string {
	if land == task.LandPR {
		return "refs/remotes/" + forge.Remote + "/" + branch
	}
	return branchRef(branch)
}

// baseTip returns the commit of a base, or "" if there is no such branch. If the card lands by a pull request,
// the base is the remote's branch, which it fetches. It returns a trouble if the remote refuses that or is down.
func (j Job) baseTip(ctx context.Context, branch string) (string, *task.BaseTrouble, error) {
	if j.LandMode != task.LandPR {
		commit, err := j.repo().commitOf(ctx, branchRef(branch))
		return commit, nil, err
	}
	commit, err := j.fetchBase(ctx, branch)
	if commit != "" && err == nil {
		err = j.fetchLargeFiles(ctx, commit)
	}
	if trouble := j.troubleIn(err, branch); trouble != nil {
		return "", trouble, nil
	}
	return commit, nil, err
}

// FetchBase fetches a base outside any run. The job needs only its location, its worktree's path and its forge.
func (j Job) FetchBase(ctx context.Context, branch string) error {
	c, err := j.load(ctx)
	if err != nil {
		return err
	}
	_, err = c.fetchBase(ctx, branch)
	return err
}

func (j Job) fetchBase(ctx context.Context, branch string) (string, error) {
	tracking := baseRef(task.LandPR, j.Forge, branch)
	known, err := j.repo().commitOf(ctx, tracking)
	if err != nil {
		return "", err
	}
	commit, err := j.remoteTip(ctx, branchRef(branch))
	if commit == "" || commit == known || err != nil {
		return commit, err
	}
	if err := j.fetch(ctx, branchRef(branch)); err != nil {
		return "", err
	}
	lock, err := j.lockRefs(ctx)
	if err != nil {
		return "", err
	}
	defer lock.release()
	_, err = lock.run(j.repo(), "update-ref", "-m", "andon: fetch", tracking, commit)
	return commit, err
}

// fetchLargeFiles gets the LFS objects of a commit. A checkout would get them by itself, but has no token.
func (j Job) fetchLargeFiles(ctx context.Context, commit string) error {
	installed, err := j.repo().test(ctx, "config", "--get", "filter.lfs.smudge")
	if !installed || err != nil || proc.Getenv(j.Env, "GIT_LFS_SKIP_SMUDGE") != "" {
		return err
	}
	used, err := j.repo().test(ctx, "grep", "--quiet", "--fixed-strings", "filter=lfs", commit, "--", "*.gitattributes")
	if !used || err != nil {
		return err
	}
	return j.explainRemote(j.remote().run(ctx, "lfs", "fetch", j.Forge.Remote, commit))
}

// remoteTip returns the commit of one of the remote's refs, or "" if it has no such ref.
func (j Job) remoteTip(ctx context.Context, ref string) (string, error) {
	out, err := j.remote().output(ctx, "ls-remote", uploadPack, "--", j.Forge.Remote, ref)
	if err != nil {
		return "", j.explainRemote(err)
	}
	for line := range strings.SplitSeq(out, "\n") {
		if commit, name, _ := strings.Cut(line, "\t"); name == ref {
			return commit, nil
		}
	}
	return "", nil
}

// fetch gets the objects of one of the remote's refs. It writes no ref, so any number of runs can fetch at once,
// and one that is killed leaves no lock behind.
func (j Job) fetch(ctx context.Context, ref string) error {
	return j.explainRemote(j.remote().run(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head",
		"--no-write-commit-graph", "--no-recurse-submodules", "--refmap=", uploadPack, "--", j.Forge.Remote, ref))
}
