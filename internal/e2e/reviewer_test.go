package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

// startWithReviewer starts a server whose profile "coder" runs each card's body in a worktree of the repository "shop",
// and has the script as its reviewer, "critic". coderKeys are more keys for the coder, each followed by a comma.
func startWithReviewer(t *testing.T, coderKeys, script string) *server {
	t.Helper()
	s := startServer(t, fastConfig)
	s.writeFile("review.sh", script)
	s.writeConfig(fastConfig + `
  coder: {` + coderKeys + ` command: [sh, -e, "{body_file}"], reviewer: critic,
    workspace: "` + s.createRepository("shop") + `"}
  critic: {command: [sh, -e, "` + s.path("review.sh") + `"], env: {CRITIC_PASSWORD: open-sesame}}
`)
	s.andon("reload")
	return s
}

// addJam is the body of a card that adds a line to prices.txt in each of its runs.
const addJam = `echo "jam $ANDON_ATTEMPT" >> prices.txt; andon worker complete --summary "Added jam"`

// wantRunsOf checks the stage and the profile of each run, which are given as "work coder".
func wantRunsOf(t *testing.T, show wire.Show, want ...string) {
	t.Helper()
	got := wire.ConvertAll(show.Runs, func(r wire.Run) string { return string(r.Stage) + " " + r.Profile })
	if !slices.Equal(got, want) {
		t.Errorf("the runs are %q, want %q", got, want)
	}
}

func TestAReviewerApprovesInAWorktreeThatIsThenGone(t *testing.T) {
	s := startWithReviewer(t, "", `
		cat > ~/context; andon worker show > ~/shown; cp prices.txt ~/seen; pwd > ~/folder
		echo scribble | tee prices.txt > notes.txt
		andon worker approve --summary "Read it with $CRITIC_PASSWORD"`)
	id := s.createCard("coder", addJam)
	show := s.waitForCard(id, task.Done, task.Completed, task.Approved)

	wantRunsOf(t, show, "work coder", "review critic")
	for _, name := range []string{"context", "shown"} {
		wantContains(t, s.readFile(name), "andon worker approve", addJam, "## The worker's summary", "\n+jam 1\n")
	}
	wantContains(t, s.readFile("seen"), "jam 1")
	wantContains(t, *show.Runs[1].Summary, "Read it with ")
	wantNotContains(t, toJSON(show), "open-sesame")
	if *show.LatestSummary != "Added jam" || *show.Task.ApprovedCommit != s.git("shop", "rev-parse", "andon/"+id) {
		t.Errorf("the card is %s", toJSON(show))
	}
	wantContains(t, s.andon("diff", id), "+jam 1")
	wantNotContains(t, s.git("shop", "log", "--patch", "--all"), "scribble")
	s.wantNoWorktree(s.waitForLine("folder"))
}

func (s *server) wantNoWorktree(folder string) {
	s.t.Helper()
	if _, err := os.Stat(folder); !os.IsNotExist(err) {
		s.t.Errorf("%s is still there (%v)", folder, err)
	}
	wantNotContains(s.t, s.git("shop", "worktree", "list", "--porcelain"), folder+"\n")
}

func TestAPersonDecidesAfterThreeRoundsOfAReviewer(t *testing.T) {
	s := startWithReviewer(t, "", `
		andon worker request-changes --comment "prices.txt:99:Lost" 2>> ~/refusals || true
		andon worker request-changes --reason "Too cheap" --comment "prices.txt:3:Not $CRITIC_PASSWORD: more"`)
	id := s.createCard("coder", "cat > ~/context-$ANDON_ATTEMPT; "+addJam)
	round := []task.Outcome{task.Completed, task.ChangesRequested}
	show := s.waitForCard(id, task.Review, slices.Repeat(round, 3)...)

	wantContains(t, s.readFile("refusals"), "prices.txt", "99")
	wantContains(t, s.readFile("context-3"), "Too cheap", "prices.txt", "line 3", "jam 1", ": more")
	wantNotContains(t, toJSON(show), "open-sesame", "Lost")
	if show.Task.ConsecutiveFailures != 0 {
		t.Errorf("the rounds count as %d failures", show.Task.ConsecutiveFailures)
	}
	wantContains(t, s.andon("attention"), id)
	wantContains(t, s.andon("approve", id), "Approved "+id+" (done)")
}

func TestAPersonStillApprovesAfterAReviewerIfReviewIsAlways(t *testing.T) {
	s := startWithReviewer(t, "land: merge,", `andon worker approve --summary "Looks right"`)
	id := s.createCard("coder", addJam)
	show := s.waitForCard(id, task.Review, task.Completed, task.Approved)
	if show.Task.ApprovedCommit != nil || strings.Contains(s.readFile("shop/prices.txt"), "jam") {
		t.Fatalf("the reviewer's word was enough: %s", toJSON(show.Task))
	}

	s.andon("approve", id)
	show = s.waitForCard(id, task.Done, task.Completed, task.Approved, task.Landed)
	if *show.Task.LandedCommit != s.git("shop", "rev-parse", "main") {
		t.Errorf("the card is %s", toJSON(show.Task))
	}
	wantContains(t, s.readFile("shop/prices.txt"), "jam 1")
}

func TestACrashingReviewerIsNeverChargedToTheWork(t *testing.T) {
	s := startWithReviewer(t, "", `
		pwd > ~/folder
		[ -e ~/fixed ] || { echo "the linter is missing"; exit 3; }
		andon worker approve --summary Fine`)
	id := s.createCard("coder", addJam)
	show := s.waitForCard(id, task.Blocked, task.Completed, task.Crashed, task.Crashed)

	wantRunsOf(t, show, "work coder", "review critic", "review critic")
	s.wantNoWorktree(s.waitForLine("folder"))

	s.touch("fixed")
	s.andon("unblock", id)
	s.waitForCard(id, task.Done, task.Completed, task.Crashed, task.Crashed, task.Approved)
}

func TestWorkersAndReviewersHaveOnlyTheirOwnTools(t *testing.T) {
	const share = `echo "ANDON_URL=$ANDON_URL ANDON_RUN_TOKEN=$ANDON_RUN_TOKEN ANDON_STAGE=$ANDON_STAGE" > ~/reviewer`
	s := startWithReviewer(t, "", `
		for call in "complete --summary x" "request-review --summary x" "create --title x" "emit --stream a --kind b"
		do andon worker $call 2>> ~/reviewer-refusals && exit 1; done
		`+share+"\n"+shellWaitFor("over"))
	id := s.createCard("coder", `
		for call in "approve --summary x" "request-changes --reason x"
		do andon worker $call 2>> ~/worker-refusals && exit 1; done
		`+addJam)

	tools := s.connectMCP(t, "reviewer")
	if names := tools.names(); names != "approve block comment heartbeat request_changes show" {
		t.Errorf("a reviewer's tools are %s", names)
	}
	wantContains(t, s.readFile("worker-refusals"), "complete")
	wantContains(t, s.readFile("reviewer-refusals"), "approve")
	wantContains(t, tools.call("show", nil), "+jam 1")
	tools.wantRefused("request_changes", nil, "reason")
	lost := object{"path": "lost.txt", "line": 1, "body": "Why?"}
	tools.wantRefused("request_changes", object{"comments": []object{lost}}, "lost.txt")
	wantContains(t, tools.call("approve", object{"summary": "Fine"}), "end your turn")
	tools.wantRefused("request_changes", object{"reason": "On second thoughts"}, "already")
	s.touch("over")
	s.waitForCard(id, task.Done, task.Completed, task.Approved)
}

func TestTheReviewerInTheDocsWorks(t *testing.T) {
	s := startWithReviewer(t, "", docsReviewer(t))
	id := s.createCard("coder", `
		if [ $ANDON_ATTEMPT = 1 ]; then echo FIXME; else echo scones; fi > menu.txt
		andon worker complete --summary "Wrote the menu"`)
	s.waitForCard(id, task.Done, task.Completed, task.ChangesRequested, task.Completed, task.Approved)
}

func docsReviewer(t *testing.T) string {
	_, section, _ := strings.Cut(string(must(os.ReadFile("../../docs/workers.md"))(t)), "## Reviewers")
	_, block, _ := strings.Cut(section, "```sh\n")
	script, _, _ := strings.Cut(block, "```")
	return script
}

func TestAReviewerThatCannotSignInHaltsOnlyItsOwnProfile(t *testing.T) {
	s := startWithReviewer(t, "", `[ -e ~/signed-in ] || exit 78; andon worker approve --summary Fine`)
	first := s.createCard("coder", addJam)
	s.waitForProfile("critic", task.Halted)
	second := s.createCard("coder", addJam)
	s.wantRefused("critic", "wait", second)
	s.waitForCard(second, task.Ready, task.Completed)
	if coder := s.showProfile("coder"); coder.State != task.Active {
		t.Errorf("the coder is %s", toJSON(coder))
	}

	s.touch("signed-in")
	s.andon("profiles", "resume", "critic")
	s.waitForCard(first, task.Done, task.Completed, task.Unauthorized, task.Approved)
	s.waitForCard(second, task.Done, task.Completed, task.Approved)
}
