package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"andon/dispatcher/forge/forgetest"
	"andon/internal/task"
)

// startWithForges starts a server that has, for each name, a profile, a repository and a stand-in for GitHub.
func startWithForges(t *testing.T, names ...string) (*server, map[string]*forgetest.GitHub) {
	t.Parallel()
	forges := map[string]*forgetest.GitHub{}
	s := newServer(t, t.TempDir(), "")
	configuration := fastConfigWith("dispatch_interval_seconds: 1")
	for _, name := range names {
		forges[name] = forgetest.NewGitHub(t)
		s.createRepository(name)
		s.git(".", "clone", "--bare", name, name+".git")
		s.git(name, "remote", "add", "origin", s.path(name+".git"))
		configuration += pullRequestProfile(name, s.path(name), forges[name].Forge().URL)
	}
	t.Cleanup(s.cleanUp)
	s.writeConfig(configuration)
	s.env = append(s.env, "SHOP_TOKEN="+forgetest.Token)
	s.start()
	return s, forges
}

func mergeOnGitHub(p *forgetest.Pull) {
	p.MergeCommit = strings.Repeat("a", 40)
}

func TestAForgeThatHangsDelaysNoOther(t *testing.T) {
	s, forges := startWithForges(t, "slow", "quick")
	s.waitForPullRequest(s.createCard("slow", "touch cart"))
	var hangs atomic.Bool
	forges["slow"].Intercept(func(_ http.ResponseWriter, r *http.Request) {
		hangs.Store(true)
		<-r.Context().Done()
	})
	eventually(t, "a poll hangs", hangs.Load)

	id := s.createCard("quick", "touch cart")
	forges["quick"].Change(s.waitForPullRequest(id).Number, mergeOnGitHub)
	s.waitForCard(id, task.Done, task.Completed, task.Pushed)
	wantContains(t, s.andon("bases", "--json"), "[]") // The slow forge's call has not timed out yet.
}

func TestPollsAreFreeWhileNothingChangesAndStopAtARateLimit(t *testing.T) {
	s, forges := startWithForges(t, "coder")
	github := forges["coder"]
	id := s.createCard("coder", "touch cart")
	pull := s.waitForPullRequest(id)
	eventually(t, "two polls were free", func() bool {
		all, charged := github.Calls()
		return all >= charged+2
	})

	github.Intercept(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusForbidden)
	})
	base := s.waitForTrouble(task.ForgeIsDown)
	github.Intercept(nil)
	github.Change(pull.Number, mergeOnGitHub)
	before, _ := github.Calls()
	s.waitForDispatch()
	if calls, _ := github.Calls(); calls != before || *base.Until < base.Since+590 {
		t.Errorf("there were %d calls during the hold %s", calls-before, toJSON(base))
	}
	s.andon("bases", "retry", string(base.ID))
	s.waitForCard(id, task.Done, task.Completed, task.Pushed)
}

func TestACardThatWaitsForABrokenRemoteBaseGoesOnOnceAFixIsPushed(t *testing.T) {
	s, _ := startWithForges(t, "coder")
	id := s.createCard("coder", "echo > ~/started; "+shellWaitFor("go")+"touch cart")
	s.waitForLine("started")
	s.runShell("git clone coder.git other; cd other; touch broken; git add .; git commit -m Break; git push")
	s.touch("go")
	s.waitForTrouble(task.BaseFailsCheck)
	s.runShell("cd other; git revert --no-edit HEAD; git push")
	s.waitForPullRequest(id)
}
