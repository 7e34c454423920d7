package worktree

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"andon/dispatcher/forge"
	"andon/internal/secret"
	"andon/internal/task"
	"andon/internal/text"
)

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
