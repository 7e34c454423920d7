package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestAWorktreeCardCommitsItsWorkAndLeavesTheCheckoutAlone(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	s.writeFile("shop/staged.txt", "mine\n")
	s.git("shop", "add", "staged.txt")
	s.writeFile("shop/prices.txt", "half typed\n")
	checkout := func() string {
		return s.readFile("shop/.git/index") + s.readFile("shop/prices.txt") +
			s.git("shop", "log", "-1", "--format=%H %D", "--decorate-refs=HEAD") +
			s.git("shop", "--no-optional-locks", "status", "--branch", "--porcelain")
	}
	before := checkout()

	id := s.createCard("shell", `
		[ ! -e staged.txt ]
		if [ $ANDON_ATTEMPT = 1 ]; then echo jam 2 >> prices.txt; git commit -qam Jam; exit 1; fi
		pwd > ~/worktree; sed -i.old /tea/d prices.txt; echo '*.old' > .gitignore
		git switch -qc mine; echo new > 'new café.txt'; echo "key $ANDON_RUN_TOKEN" > key`, "--workspace", shop)
	show := s.waitForCard(id, task.Done, task.Crashed, task.Completed)
	first := show.Runs[0]
	second := show.Runs[1]
	want := wire.Diffstat{Base: s.git("shop", "rev-parse", "main"), Files: 3, Insertions: 3, Deletions: 1}
	if *second.Diffstat != want || *first.Uncommitted || !*second.Uncommitted ||
		*second.Commit != s.git("shop", "rev-parse", "andon/"+id) || *show.Task.BranchName != "andon/"+id {
		t.Errorf("got %s", toJSON(show.Runs))
	}
	wantContains(t, s.andon("diff", id), "+jam 2", "-tea 3", "b/new café.txt")
	wantContains(t, s.andon("show", id), `"key" (holds a secret)`)
	worktree := strings.TrimPrefix(s.waitForLine("worktree"), s.dir)
	if got := s.git(worktree, "status", "--porcelain", "--branch"); got != "## andon/"+id+"\n?? key" {
		t.Errorf("the worktree's status is %q", got)
	}
	if checkout() != before {
		t.Errorf("the checkout has changed: %s", s.git("shop", "status"))
	}
}

func TestACardStartsFromItsBaseAndAllOfItsParents(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	other := s.createRepository("other")
	s.runShell("cd shop; git switch -qc wip; touch wip; git add .; git commit -qm wip; git branch old")
	a := s.runToDone("touch a", "--workspace", shop, "--branch", "fix/a")
	b := s.createCard("shell", "touch b", "--workspace", shop)
	elsewhere := s.createCard("shell", "touch c", "--workspace", other)
	for want, flags := range map[string][]string{
		"a prices.txt":     {"--parent", a, "--parent", elsewhere},
		"a b prices.txt":   {"--parent", a, "--parent", b},
		"a prices.txt wip": {"--parent", a, "--branch", "old"},
		"prices.txt wip":   {"--base", "HEAD"},
		"b a prices.txt":   {"--parent", b, "--branch", "fix/a"},
	} {
		id := s.createCard("shell", "echo *", append(flags, "--workspace", shop)...)
		show := s.waitForCard(id, task.Done, task.Completed)
		files := strings.Join(slices.Sorted(strings.FieldsSeq(want)), " ")
		if *show.LatestSummary != files || show.Runs[0].Diffstat.Files != 0 {
			t.Errorf("with %q it has %q, want %q, and its runs are %s",
				flags, *show.LatestSummary, files, toJSON(show.Runs))
		}
	}
}

func TestParentsThatConflictLeaveMarkersForTheChildsWorker(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	a := s.runToDone("echo tea 4 > prices.txt", "--workspace", shop)
	b := s.runToDone("echo tea 5 > prices.txt", "--workspace", shop)
	id := s.createCard("agent", `
		grep '^<<<<<<< andon' prices.txt
		if andon worker complete --summary Early; then exit 1; fi
		echo tea 6 > prices.txt; andon worker complete --summary Resolved`,
		"--workspace", shop, "--parent", a, "--parent", b)
	s.waitForCard(id, task.Done, task.Conflicted, task.Completed)
	if got := s.git("shop", "show", "andon/"+id+":prices.txt"); got != "tea 6" {
		t.Errorf("the prices are %q", got)
	}
}

func TestTheSetupAndTheCheckRunInTheSubfolderAndAddNothingToTheWork(t *testing.T) {
	s := startServer(t, fastConfig+`  coder:
    command: [sh, -e, "{body_file}"]
    completion: exit
    setup: [sh, -ec, "echo run >> ~/setups; test $ANDON_ATTEMPT != 1; touch dependency"]
    check: [sh, -ec, "test -e dependency -a -e page; touch coverage; echo formatted > page"]`)
	shop := s.createRepository("shop")
	s.runShell("cd shop; mkdir web; touch web/index; git add .; git commit -qm web")

	id := s.createCard("coder", "test -e index; echo mine > page", "--workspace", shop+"/web")
	show := s.waitForCard(id, task.Done, task.SpawnFailed, task.Completed)
	wantContains(t, *show.Runs[0].Error, "the setup failed")
	s.andon("reopen", id)
	s.waitForCard(id, task.Done, task.SpawnFailed, task.Completed, task.Completed)

	work := s.git("shop", "diff", "--name-only", "main", "andon/"+id)
	work += " " + s.git("shop", "show", "andon/"+id+":web/page")
	if work != "web/page mine" || s.readFile("setups") != "run\nrun\n" {
		t.Errorf("the work is %q, and the setups are %q", work, s.readFile("setups"))
	}
}

func TestAWorktreeThatCannotBeCreatedSaysWhatToFix(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1")+"  coder: {agent: claude, env: {PATH: /nowhere}}")
	shop := s.createRepository("shop")
	s.writeFile("plain/file", "")
	s.git(".", "init", "empty")
	for words, flags := range map[string][]string{
		"is not a git repository: name one, or use dir:": {"--workspace", "worktree:plain"},
		"has no commit to start from":                    {"--workspace", "worktree:empty"},
		"is not an existing folder":                      {"--workspace", "worktree:missing"},
		"has no branch gone to start from":               {"--workspace", shop, "--base", "gone"},
		"is also its base":                               {"--workspace", shop, "--branch", "main"},
		"npm install -g @anthropic-ai/claude-code":       {"--assignee", "coder"},
	} {
		id := s.createCard("shell", "true", flags...)
		show := s.waitForCard(id, task.Blocked, task.SpawnFailed)
		wantContains(t, *show.Task.BlockReason, words)
	}
	s.wantRefused("not a name that git takes", "create", "A card", "--workspace", shop, "--branch", "a..b")
}

func TestADeletedWorktreeComesBackWithItsCommits(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", `
		[ $ANDON_ATTEMPT = 2 ] && exit
		echo jam 2 >> prices.txt; git commit -qam Jam; cd; rm -rf "$ANDON_WORKSPACE"; exit 1`,
		"--workspace", s.createRepository("shop"))
	s.waitForCard(id, task.Done, task.Crashed, task.Completed)
	wantContains(t, s.andon("diff", id), "+jam 2")
}

func TestFifteenCardsShareOneRepository(t *testing.T) {
	s := startServer(t, fastConfig)
	s.writeFile(".andon/config.yaml", fastConfigWith("failure_limit: 1", "max_in_progress: 15")+
		`  coder: {command: [sh, -e, "{body_file}"], completion: exit, workspace: "`+s.createRepository("shop")+`"}`)
	s.andon("reload")
	s.andon("pause")
	ids := s.createCards(15, "coder", `echo $ANDON_TASK > mine; git add mine; git commit -qm Mine`)
	s.andon("resume")
	for _, id := range ids {
		s.waitForCard(id, task.Done, task.Completed)
		if s.git("shop", "show", "andon/"+id+":mine") != id {
			t.Errorf("the branch of %s has another card's work", id)
		}
	}
}

func TestTheErrorOfAFailingGitHookIsMasked(t *testing.T) {
	const token, password = "tok-0123456789abcdef", "hunter2"
	s := startServer(t, fastConfigWith("failure_limit: 1")+`  coder: {command: ["{body_file}"], `+
		`env: {DEPLOY_TOKEN: `+token+`, DATABASE_URL: "postgres://app:`+password+`@db/shop"}}`)
	workspace := s.createRepository("shop")
	s.writeCheckoutHook(`echo "error: $DEPLOY_TOKEN, $DATABASE_URL" >&2; exit 1`)

	id := s.createCard("coder", "true", "--workspace", workspace)
	show := s.waitForCard(id, task.Blocked, task.SpawnFailed)
	wantContains(t, *show.Task.BlockReason, "error: [masked], postgres://app:[masked]@db/shop")
	wantNotContains(t, toJSON(show)+s.andon("attention")+s.andon("log", id), token, password)

	// The worktree whose hook failed is not used.
	s.writeCheckoutHook("touch ~/hooked")
	s.andon("assign", id, "shell")
	s.andon("unblock", id)
	s.waitForCard(id, task.Done, task.SpawnFailed, task.Completed)
	if !fileExists(s.path("hooked")) {
		t.Error("the hook did not run again")
	}
}

func TestACardKeepsItsDiffWhenItsWorkspaceMovesWithinTheRepository(t *testing.T) {
	config := fastConfig + `  coder: {command: ["{body_file}"], completion: exit, workspace: "%s"}`
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	s.runShell("cd shop; mkdir web; touch web/index; git add .; git commit -qm web")
	s.writeFile(".andon/config.yaml", fmt.Sprintf(config, shop))
	s.andon("reload")
	id := s.createCard("coder", "touch attempt$ANDON_ATTEMPT", "--branch", "feature")
	s.waitForCard(id, task.Done, task.Completed)

	s.writeFile(".andon/config.yaml", fmt.Sprintf(config, shop+"/web"))
	s.andon("reload")
	s.andon("reopen", id)
	s.waitForCard(id, task.Done, task.Completed, task.Completed)
	wantContains(t, s.andon("diff", id), "b/attempt1", "b/web/attempt2")
}

func TestAChildHasWhatAPersonCommittedBeforeCompletingItsParent(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	shop := s.createRepository("shop")
	parent := s.createCard("shell", "pwd > ~/worktree; exit 1", "--workspace", shop)
	s.waitForCard(parent, task.Blocked, task.Crashed)
	s.runShell(`cd "$(cat worktree)"; touch fixed; git add .; git commit -qm Fix`)
	s.andon("complete", parent)
	s.runToDone("test -e fixed", "--workspace", shop, "--parent", parent)
}
