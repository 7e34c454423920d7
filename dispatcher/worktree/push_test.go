package worktree_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"andon/dispatcher/forge/forgetest"
	"andon/internal/task"
)

func TestACardStartsFromTheFetchedBaseAndOpensOnePullRequest(t *testing.T) {
	repo := newHostedRepository(t)
	repo.commit("unpushed", "")
	repo.commitUpstream("main", "early")
	repo.sh("git config --global credential.helper store; git config push.followTags true; git tag -am v1 v1 main~")
	card := repo.approved("test -e early -a ! -e unpushed; touch cart")
	card.job.Summary = "Used " + forgetest.Token
	card.commands.check = "test -e late -a -e cart"
	repo.commitUpstream("main", "late")

	// The second landing knows nothing of the first, as if its keeper had been killed.
	repo.push(card, 1)
	card.job.PullRequest = repo.push(card, 1)
	repo.push(card, 1)
	want := forgetest.Pull{
		Head: "andon/t_1", Base: "main", Title: "Do t_1", Body: "```text\nUsed [masked]\n```\n\nAndon-Card: t_1",
	}
	wantEqual(t, "the pull requests", repo.github.Pulls(), []forgetest.Pull{want})
	wantEqual(t, "the tags", repo.upstream.git("tag"), "")
	wantEqual(t, "the files with the token", repo.sh("grep -rl "+forgetest.Token+" . ~ || true"), "")
	wantEqual(t, "whether the log has the token", strings.Contains(card.log.String(), forgetest.Token), false)
	card.wantOwnWork("A cart")
}

func TestAMergedPullRequestLandsOnlyTheWorkThatItHad(t *testing.T) {
	repo := newHostedRepository(t)
	card := repo.approved("touch cart")
	stored := repo.push(card, 1)
	repo.commitUpstream("andon/t_1", "suggestion")
	commit := repo.squash(1)
	repo.upstream.git("branch", "-D", "andon/t_1")
	for _, known := range []task.PullRequest{stored, {}} {
		card.job.PullRequest = known
		result := card.land(task.Landed)
		wantEqual(t, "the commit", result.Commit, commit)
		wantEqual(t, "the pull request", result.PullRequest.URL, stored.URL)
	}
	repo.push(card.rework("touch checkout"), 2)
}

func TestACardWithNoChangesOpensNoPullRequest(t *testing.T) {
	repo := newHostedRepository(t)
	result := repo.approved("true").land(task.Landed)
	wantEqual(t, "the result", result, task.GitResult{Outcome: task.Landed, Base: "main"})
	wantEqual(t, "the remote's branches", repo.upstream.git("branch"), "* main")
}

func TestAClosedPullRequestIsReplacedUnlessItWasReopened(t *testing.T) {
	repo := newHostedRepository(t)
	card := repo.approved("touch cart")
	card.job.PullRequest = repo.push(card, 1)
	repo.github.Change(1, func(p *forgetest.Pull) { p.Closed = true })
	card.job.PullRequest = repo.push(card, 2)

	repo.github.Change(2, func(p *forgetest.Pull) { p.Closed = true })
	repo.github.Change(1, func(p *forgetest.Pull) { p.Closed = false })
	repo.push(card, 1)
}

func TestAPushReplacesOnlyTheCardsOwnCommits(t *testing.T) {
	repo := newHostedRepository(t)
	card := repo.approved("touch cart")
	card.job.PullRequest = repo.push(card, 1)
	card.job.PullRequest = repo.push(card.rework("git commit -q --amend -m Rewritten"), 1)

	card.rework("touch more")
	card.beforeGit("push*", "cd "+repo.upstream.Path+
		"; git update-ref refs/heads/andon/t_1 $(git commit-tree -p andon/t_1 -m Theirs andon/t_1^{tree})")
	wantText(t, card.land(task.RunBlocked).Reason, "commits that this card did not push")
	wantEqual(t, "the remote's branch", repo.upstream.git("log", "-1", "--format=%s", "andon/t_1"), "Theirs")
}

func TestACardThatGaveUpItsBranchIsPushedUnderItsOwnName(t *testing.T) {
	repo := newHostedRepository(t)
	first := repo.newCard("t_1")
	later := repo.newCard("t_2")
	first.job.Branch = "feature"
	later.job.Branch = "feature"
	later.job.FinishedCards = []task.ID{"t_1"}
	first.run("touch first")
	later.run("touch later")
	repo.commitUpstream("main", "theirs")
	repo.push(first.approve(), 1)
	repo.push(first, 1)
	wantEqual(t, "the remote's branches", repo.upstream.git("branch"), "  andon/t_1\n* main")
}

func TestABranchThatTheRemoteRejectsBlocksOnlyItsCard(t *testing.T) {
	repo := newHostedRepository(t)
	repo.upstream.sh(`printf '#!/bin/sh\necho cart is too large; exit 1' > hooks/pre-receive; chmod +x hooks/*`)
	wantText(t, repo.approved("touch cart").land(task.RunBlocked).Reason, "hook declined", "cart is too large")
}

func TestACommitThatHoldsTheTokenIsNotPushed(t *testing.T) {
	repo := newHostedRepository(t)
	card := repo.approved("echo " + forgetest.Token + " > .netrc; git add .; git commit -qm Oops")
	wantText(t, card.land(task.RunBlocked).Reason, ".netrc in commit")
	wantEqual(t, "the remote's branches", repo.upstream.git("branch"), "* main")
}

func TestTroubleWithTheForgeDefersTheCardAndSaysWhatToFix(t *testing.T) {
	const refuses, isDown = task.ForgeRefuses, task.ForgeIsDown
	failGit := func(status int) func(hostedRepository, *testCard) {
		return func(h hostedRepository, _ *testCard) {
			h.github.Mux.HandleFunc("/acme/shop.git/info/", func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(status)
			})
		}
	}
	tests := map[string]struct {
		arrange  func(hostedRepository, *testCard)
		kind     task.TroubleKind
		evidence string
	}{
		"no token":  {func(_ hostedRepository, k *testCard) { k.job.ForgeToken = "" }, refuses, "SHOP_TOKEN"},
		"bad token": {func(_ hostedRepository, k *testCard) { k.job.ForgeToken += "x" }, refuses, "SHOP_TOKEN"},
		"bad url":   {func(_ hostedRepository, k *testCard) { k.job.Forge.URL += "s" }, refuses, "forge's url"},
		"no remote": {func(_ hostedRepository, k *testCard) { k.job.Forge.Remote = "up" }, refuses, "remote up"},
		"down":      {func(h hostedRepository, _ *testCard) { h.github.Close() }, isDown, "remote origin"},
		"git's 403": {failGit(http.StatusForbidden), refuses, "SHOP_TOKEN"},
		"git's 404": {failGit(http.StatusNotFound), refuses, "not found"},
		"git's 429": {failGit(http.StatusTooManyRequests), isDown, "429"},
		"git's 502": {failGit(http.StatusBadGateway), isDown, "502"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			repo := newHostedRepository(t)
			card := repo.approved("touch cart")
			test.arrange(repo, card)
			result := card.land(task.Deferred)
			wantEqual(t, "the kind", result.Trouble.Kind, test.kind)
			wantText(t, result.Trouble.Evidence, test.evidence)
			wantEqual(t, "the state", repo.stateOf(result.Trouble), "")
			wantEqual(t, "the check", result.Check, nil)
		})
	}
}

func TestARateLimitAfterThePushKeepsTheLease(t *testing.T) {
	repo := newHostedRepository(t)
	card := repo.approved("touch cart")
	repo.github.Mux.HandleFunc("POST /acme/shop.git/git-receive-pack", func(w http.ResponseWriter, r *http.Request) {
		repo.github.Intercept(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "600")
			w.WriteHeader(http.StatusForbidden)
		})
		repo.gitServer().ServeHTTP(w, r)
	})
	result := card.land(task.Deferred)
	wantEqual(t, "the wait", time.Until(result.Trouble.RetryAt).Round(5*time.Minute), 10*time.Minute)
	wantEqual(t, "the pull request", result.PullRequest, task.PullRequest{Pushed: card.head()})
	repo.github.Intercept(nil)
	repo.push(card, 1)
}

func TestGitTakesTheTokenToNoOtherServerAndNeverPrompts(t *testing.T) {
	for _, path := range []string{"a remote", "a redirect"} {
		var calls, credentials atomic.Int32
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			credentials.Add(int32(len(r.Header.Values("Authorization"))))
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}))
		defer other.Close()
		repo := newHostedRepository(t)
		repo.sh(`printf '#!/bin/sh\necho typed' > ~/ask; chmod +x ~/ask; git config core.askPass ~/ask`)
		card := repo.approved("touch cart")
		if path == "a remote" {
			repo.git("remote", "set-url", "--push", "origin", other.URL+"/acme/shop.git")
		} else {
			repo.github.Mux.HandleFunc("/acme/shop.git/info/", func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
			})
		}
		wantText(t, card.land(task.Deferred).Trouble.Evidence, "only for a remote at "+repo.github.URL)
		if calls.Load() == 0 || credentials.Load() != 0 {
			t.Errorf("through %s, %d of %d calls had credentials", path, credentials.Load(), calls.Load())
		}
	}
}
