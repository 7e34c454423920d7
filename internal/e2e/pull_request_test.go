package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"andon/internal/task"
	"andon/internal/wire"
)

// pullRequestProfile returns a profile whose cards land by pull request. Its setup and check record their
// environment, and the check fails if there is a file called "broken".
func pullRequestProfile(name, repository, url string) string {
	return fmt.Sprintf(`
  %s:
    command: [sh, -e, "{body_file}"]
    completion: exit
    workspace: worktree:%s
    pass_env: ["SHOP_*"]
    setup: [sh, -c, "env >> ~/environments"]
    check: [sh, -c, "env >> ~/environments; test ! -e broken"]
    land: pr
    forge: {url: %q, token_env: SHOP_TOKEN}
`, name, repository, url)
}

// giteaBoard is a server whose profile "coder" works on a clone of a private repository on Gitea.
type giteaBoard struct {
	*server
	t     *testing.T
	gitea *gitea
	// repository is the repository's path in the API, and cloneURL an address that has the token.
	repository, cloneURL string
}

func (g *gitea) startBoard(t *testing.T, name string) giteaBoard {
	s := newServer(t, t.TempDir(), "")
	t.Cleanup(s.cleanUp)
	s.createRepository("shop")
	b := g.host(t, s, name)
	s.writeConfig(fastConfigWith("dispatch_interval_seconds: 1") +
		pullRequestProfile("coder", s.path("shop"), b.forgeURL()))
	b.restartWithToken(g.narrowToken)
	return b
}

// host makes a new repository on Gitea the origin of a server's repository "shop".
func (g *gitea) host(t *testing.T, s *server, name string) giteaBoard {
	remote := g.url + "/tester/" + name + ".git"
	b := giteaBoard{server: s, t: t, gitea: g, repository: "/repos/tester/" + name}
	b.cloneURL = strings.Replace(remote, "://", "://tester:"+g.token+"@", 1)

	g.call(t, http.MethodPost, "/user/repos", object{"name": name, "private": true, "default_branch": "main"})
	s.git("shop", "push", b.cloneURL, "main")
	eventually(t, "Gitea has noticed the first push", func() bool {
		status, _ := g.try(http.MethodGet, b.repository+"/pulls", nil)
		return status == http.StatusOK
	})
	s.git("shop", "remote", "add", "origin", remote)
	return b
}

func (b giteaBoard) forgeURL() string {
	return b.gitea.url + "/api/v1" + b.repository
}

func (b giteaBoard) restartWithToken(token string) {
	if b.cmd != nil {
		b.stopWith(syscall.SIGTERM)
	}
	b.env = append(b.env, "SHOP_TOKEN="+token, "SHOP_NAME=tea")
	b.start()
}

type giteaPull struct {
	Title, Body, State string
	URL                string `json:"html_url"`
	MergeCommit        string `json:"merge_commit_sha"`
}

func (b giteaBoard) pull(number int) giteaPull {
	var pull giteaPull
	reply := b.gitea.call(b.t, http.MethodGet, fmt.Sprint(b.repository, "/pulls/", number), nil)
	noError(b.t, json.Unmarshal([]byte(reply), &pull))
	return pull
}

func (b giteaBoard) merge(number int, how string) {
	b.gitea.call(b.t, http.MethodPost, fmt.Sprint(b.repository, "/pulls/", number, "/merge"),
		object{"Do": how, "delete_branch_after_merge": how == "squash"})
}

// waitForPullRequest waits until a card waits for a pull request, and returns that.
func (s *server) waitForPullRequest(id string) wire.PullRequest {
	s.t.Helper()
	var card wire.Task
	if !poll(50*time.Millisecond, func() bool {
		card = s.showCard(id).Task
		return card.Status.NeedsPerson() || card.Waiting != nil && card.Waiting.Reason == task.WaitPullRequest
	}) || card.Status != task.Ready {
		s.t.Fatalf("it waits for no pull request:\n%s", s.andon("show", id))
	}
	return *card.PullRequest
}

// waitForTrouble waits until a base has a kind of trouble, and returns that base.
func (s *server) waitForTrouble(kind task.TroubleKind) wire.Base {
	s.t.Helper()
	var bases []wire.Base
	eventually(s.t, "a base has the trouble "+string(kind), func() bool {
		bases = andonJSON[[]wire.Base](s, "bases")
		return len(bases) == 1 && bases[0].Trouble == kind
	})
	return bases[0]
}

func TestPullRequestsOnGitea(t *testing.T) {
	t.Parallel()
	g := startGitea(t)
	for _, how := range []string{"merge", "squash"} {
		t.Run(how, func(t *testing.T) { testMergedPullRequest(g.startBoard(t, how), how) })
	}
	t.Run("closed", func(t *testing.T) { testClosedPullRequest(g.startBoard(t, "closed")) })
	t.Run("another base", func(t *testing.T) { testRetargetedPullRequest(g.startBoard(t, "retargeted")) })
	t.Run("large files", func(t *testing.T) { testLargeFiles(g.startBoard(t, "large")) })
	t.Run("bad token", func(t *testing.T) { testBadToken(g.startBoard(t, "token")) })
	t.Run("down", func(t *testing.T) { testForgeIsDown(g.startBoard(t, "down")) })
}

func testMergedPullRequest(b giteaBoard, how string) {
	parent := b.createUnassigned("Sell jam", "--assignee", "coder", "--body",
		"env >> ~/environments; echo jam 2 >> prices.txt; touch scaffold; echo Added jam.")
	child := b.createCard("coder", "grep jam prices.txt; rm scaffold; git log --format=%H > ~/history",
		"--parent", parent)

	opened := b.waitForPullRequest(parent)
	pull := b.pull(opened.Number)
	if pull.Title != "Sell jam" || pull.URL != opened.URL || b.showCard(child).Task.Status != task.Todo {
		b.t.Fatalf("the card has %+v, and Gitea %+v", opened, pull)
	}
	wantContains(b.t, pull.Body, "Added jam.", "Andon-Card: "+parent)
	b.merge(opened.Number, how)
	landed := b.waitForCard(parent, task.Done, task.Completed, task.Pushed).Task.LandedCommit
	if want := b.pull(opened.Number).MergeCommit; landed == nil || *landed != want {
		b.t.Fatalf("the card has landed as %s, want %s", toJSON(landed), want)
	}

	b.merge(b.waitForPullRequest(child).Number, how)
	b.waitForCard(child, task.Done, task.Completed, task.Pushed)
	if history := b.readFile("history"); !strings.HasPrefix(history, *landed) {
		b.t.Errorf("the child started from %s, want %s", history, *landed)
	}

	// The old pull request of a reopened card must not pass for that of its new work.
	b.andon("edit", parent, "--body", "touch honey")
	b.andon("reopen", parent)
	if again := b.waitForPullRequest(parent); again.Number != 3 {
		b.t.Errorf("the reopened card has %+v", again)
	}
	wantContains(b.t, b.readFile("environments"), "SHOP_NAME=tea")
	if files := filesWith(b.t, b.dir, b.gitea.narrowToken); len(files) > 0 {
		b.t.Errorf("the token is in %s", files)
	}
}

func testClosedPullRequest(b giteaBoard) {
	id := b.createCard("coder", "touch cart")
	first := b.waitForPullRequest(id)
	// These push the card's pull request off the first page of Gitea's list.
	for _, other := range b.createCards(2, "coder", "touch $ANDON_TASK") {
		b.waitForPullRequest(other)
	}
	setState := func(number int, state string) {
		b.gitea.call(b.t, http.MethodPatch, fmt.Sprint(b.repository, "/pulls/", number), object{"state": state})
	}
	setState(first.Number, "closed")
	b.waitForCard(id, task.Blocked, task.Completed, task.Pushed)
	wantContains(b.t, b.andon("show", id), "closed without being merged", first.URL)

	b.andon("unblock", id)
	second := b.waitForPullRequest(id)
	setState(second.Number, "closed")
	b.waitForCard(id, task.Blocked, task.Completed, task.Pushed, task.Pushed)
	setState(first.Number, "open")
	b.andon("unblock", id)
	if third := b.waitForPullRequest(id); second.Number != 4 || third != first {
		b.t.Errorf("the card had %+v, %+v and %+v", first, second, third)
	}
}

func testLargeFiles(b giteaBoard) {
	requireProgram(b.t, "install it", "git-lfs")
	b.runShell("git lfs install --skip-repo")
	id := b.createCard("coder", "echo '*.bin filter=lfs -text' > .gitattributes; echo weights > model.bin")
	b.merge(b.waitForPullRequest(id).Number, "merge")
	b.waitForCard(id, task.Done, task.Completed, task.Pushed)
	b.git(".", "clone", b.cloneURL, "clone")
	wantContains(b.t, b.git("clone", "show", "main:model.bin"), "oid sha256:")
	wantContains(b.t, b.readFile("clone/model.bin"), "weights")

	b.runShell("cd clone; git lfs update; echo better > model.bin; git commit -am Train; git push")
	b.waitForCard(b.createCard("coder", "grep better model.bin"), task.Done, task.Completed, task.Landed)
}

func testBadToken(b giteaBoard) {
	pushed := b.createCard("coder", "touch cart")
	pull := b.waitForPullRequest(pushed)
	b.restartWithToken("made-up-wrong-token")
	wantContains(b.t, b.waitForTrouble(task.ForgeRefuses).Detail, "SHOP_TOKEN")
	waiting := b.createCard("coder", "touch checkout")
	b.merge(pull.Number, "merge")

	b.restartWithToken(b.gitea.narrowToken)
	b.waitForCard(pushed, task.Done, task.Completed, task.Pushed)
	b.waitForPullRequest(waiting)
	b.wantNoCharge(waiting)
}

func testForgeIsDown(b giteaBoard) {
	id := b.createCard("coder", "echo > ~/started; "+shellWaitFor("go")+"touch cart")
	b.waitForLine("started")
	b.gitea.stop()
	b.touch("go")
	if base := b.waitForTrouble(task.ForgeIsDown); base.NeedsPerson {
		b.t.Errorf("a short outage needs a person: %+v", base)
	}
	b.gitea.start()
	b.waitForPullRequest(id)
	b.wantNoCharge(id)
}

// wantNoCharge checks that a card has done its work once, and that all of its other runs only had to wait.
func (b giteaBoard) wantNoCharge(id string) {
	b.t.Helper()
	show := b.showCard(id)
	outcomes := wire.ConvertAll(show.Runs, func(r wire.Run) task.Outcome { return *r.Outcome })
	outcomes = slices.DeleteFunc(outcomes, func(o task.Outcome) bool { return o == task.Deferred })
	if !slices.Equal(outcomes, []task.Outcome{task.Completed, task.Pushed}) || show.Task.ConsecutiveFailures != 0 {
		b.t.Errorf("the card was charged:\n%s", b.andon("show", id))
	}
}
