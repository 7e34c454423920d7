package worktree

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"andon/dispatcher/forge"
	"andon/internal/secret"
	"andon/internal/task"
	"andon/internal/text"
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
	if j.GitJob.Land != task.LandPR {
		commit, err := j.repo().commitOf(ctx, branchRef(branch))
		return commit, nil, err
	}
	commit, err := j.fetchBase(ctx, branch)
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

// These are git's defaults. A worker could have configured other programs, and no setting can override that.
const (
	uploadPack  = "--upload-pack=git-upload-pack"
	receivePack = "--receive-pack=git-receive-pack"
)

const (
	tokenVariable = "ANDON_FORGE_TOKEN"
	// tokenHelper is a credential helper. Its printf is built into the shell, so the token is in no command line.
	tokenHelper = `!f() { test "$1" != get || printf 'username=x-access-token\npassword=%s\n' "$` + tokenVariable +
		`"; }; f`
)

// remote returns a runner for the commands that call the remote. They never prompt, and give up on a stalled transfer.
func (j Job) remote() runner {
	j.Secrets = j.secretsAndToken()
	git := j.repo().with("GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never").
		set("http.lowSpeedLimit", "1").set("http.lowSpeedTime", "120")
	token := strings.TrimSpace(j.ForgeToken)
	if token == "" {
		return git
	}
	// Unlike a header, a helper is not asked after a redirect to another host. The empty value turns off the owner's
	// helpers for this host, which would save the token.
	helper := "credential." + forge.GitOrigin(j.Forge) + ".helper"
	return git.with(tokenVariable+"="+token).set(helper, "").set(helper, tokenHelper)
}

// secretsAndToken returns all that must be neither shown nor landed.
func (j Job) secretsAndToken() secret.Set {
	all := slices.Concat(j.Secrets, secret.NewSet(strings.TrimSpace(j.ForgeToken)))
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

var (
	// remoteIsDown matches the ways in which curl, ssh and git-lfs say that a server is unreachable or overloaded.
	remoteIsDown = regexp.MustCompile(`(?i)could(n't| not) (resolve|connect)|failed to connect|timed out|i/o timeout` +
		`|connection (refused|reset|closed)|unreachable|no route to host|no such host|empty reply|operation too slow` +
		`|(error:|HTTP) (5\d\d|429|408)|server error|rate limit|early EOF|unexpected disconnect|unexpected eof`)
	remoteRefusesToken = regexp.MustCompile(
		`(?i)authentication|authorization|could not read (username|password)|(error:|HTTP) 40[13]`)
)

// explainRemote turns the failure of a command that called the remote into the trouble of the base.
func (j Job) explainRemote(err error) error {
	stderr := stderrOf(err)
	if stderr == "" {
		return err
	}
	kind := task.ForgeRefuses
	advice := "check that the forge's remote is one that `git remote` lists, and that the server may use it"
	switch {
	case remoteIsDown.MatchString(stderr):
		kind = task.ForgeIsDown
		advice = "it is tried again later"
	case remoteRefusesToken.MatchString(stderr):
		advice = fmt.Sprintf("put a token that may write to it in %s, which token_env names, and restart the server; "+
			"git gets the token only for a remote at %s", j.Forge.TokenEnv, forge.GitOrigin(j.Forge))
	}
	evidence := fmt.Sprintf("git cannot use the remote %s (%s): %s", j.Forge.Remote, firstComplaint(stderr), advice)
	return &troubleError{task.BaseTrouble{Kind: kind, Evidence: evidence}}
}

// firstComplaint returns the start of git's errors. Their end is general advice, the same for every cause.
func firstComplaint(stderr string) string {
	const maxLength = 300
	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n\n")
	return text.Truncate(text.SingleLine(complaint), maxLength)
}
