package worktree_test

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"testing"

	"andon/dispatcher/forge/forgetest"
	"andon/internal/task"
)

// hostedRepository is a clone of a repository that a stand-in for GitHub serves over HTTP.
type hostedRepository struct {
	checkout
	github *forgetest.GitHub
	// upstream is the repository on the server.
	upstream checkout
}

func newHostedRepository(t *testing.T) hostedRepository {
	h := hostedRepository{checkout: newRepository(t), github: forgetest.NewGitHub(t), upstream: newFolder(t)}
	h.upstream.git("clone", "--bare", h.Path, ".")
	h.upstream.sh("git config user.name Bo; git config user.email bo@example.com; git config receive.autogc false")
	h.github.Mux.Handle("/acme/shop.git/", h.gitServer())
	h.git("remote", "add", "origin", h.github.URL+"/acme/shop.git")
	return h
}

// gitServer serves the upstream repository to those who have the token.
func (h hostedRepository) gitServer() http.Handler {
	git, err := exec.LookPath("git")
	check(h.t, err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Root: "/acme/shop.git", Env: []string{
		"GIT_PROJECT_ROOT=" + h.upstream.Path, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=andon",
	}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != forgetest.Token {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	})
}

// newCard returns a card that lands by pull request.
func (h hostedRepository) newCard(id task.ID) *testCard {
	k := h.checkout.newCard(id)
	k.job.LandMode = task.LandPR
	k.job.Forge = h.github.Forge()
	k.job.ForgeToken = forgetest.Token
	return k
}

// approved returns the card t_1, ready to land.
func (h hostedRepository) approved(script string) *testCard {
	h.t.Helper()
	k := h.newCard("t_1")
	k.run(script)
	return k.approve()
}

// commitUpstream adds a file to a branch on the server, as someone else would.
func (h hostedRepository) commitUpstream(branch, file string) {
	h.t.Helper()
	h.upstream.sh(fmt.Sprintf(`export GIT_INDEX_FILE=~/index; git read-tree %[1]s
		git update-index --add --cacheinfo 100644,$(echo theirs | git hash-object -w --stdin),%[2]s
		git update-ref refs/heads/%[1]s $(git commit-tree -p %[1]s -m Theirs $(git write-tree))`, branch, file))
}

// squash merges a pull request as one commit, and returns that commit.
func (h hostedRepository) squash(number int) string {
	h.t.Helper()
	commit := h.upstream.sh(fmt.Sprintf(`git update-ref refs/pull/%d/head %[2]s
		git update-ref refs/heads/main $(git commit-tree -p main -m Squashed $(git merge-tree --write-tree main %[2]s))
		git rev-parse main`, number, h.github.Pulls()[number-1].Head))
	h.github.Change(number, func(p *forgetest.Pull) { p.MergeCommit = commit })
	return commit
}

// push is a landing that must end with a pull request of the given number, which has the card's tip.
func (h hostedRepository) push(k *testCard, number int) task.PullRequest {
	h.t.Helper()
	pull := k.landNothing(task.Pushed).PullRequest
	url := fmt.Sprint(h.github.URL, "/acme/shop/pull/", number)
	wantEqual(h.t, "the pull request", pull, task.PullRequest{Pushed: k.job.Previous.Commit, Number: number, URL: url})
	wantEqual(h.t, "the remote's branch", h.upstream.git("rev-parse", h.github.Pulls()[number-1].Head), pull.Pushed)
	return pull
}
