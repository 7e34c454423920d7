package e2e

import (
	"os"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestAWorktreeCardRecordsItsChangesAndLeavesTheCheckoutAlone(t *testing.T) {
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
		echo "key $ANDON_RUN_TOKEN" > 'new café.txt'`, "--workspace", shop)
	show := s.waitForCard(id, task.Done, task.Crashed, task.Completed)
	first := show.Runs[0]
	second := show.Runs[1]
	want := wire.Diffstat{Base: s.git("shop", "rev-parse", "main"), Files: 3, Insertions: 3, Deletions: 1}
	if *second.Diffstat != want || *first.Uncommitted || !*second.Uncommitted ||
		*second.Commit != s.git("shop", "rev-parse", "andon/"+id) || *show.Task.BranchName != "andon/"+id {
		t.Errorf("got %s", toJSON(show.Runs))
	}
	wantContains(t, s.andon("diff", id), "+jam 2", "-tea 3", "b/new café.txt", "+key [masked]")
	// Recording the diff must not stage anything in the worktree.
	worktree := strings.TrimPrefix(s.waitForLine("worktree"), s.dir)
	wantContains(t, s.git(worktree, "status", "--porcelain"), "?? .gitignore")
	if checkout() != before {
		t.Errorf("the checkout has changed: %s", s.git("shop", "status"))
	}
}

func TestAWorktreesStartingCommitDependsOnItsParentsAndBranch(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	other := s.createRepository("other")
	commit := func(name string) string { return "touch " + name + "; git add .; git commit -qm " + name }
	a := s.createCard("shell", commit("a"), "--workspace", shop, "--branch", "fix/a")
	b := s.createCard("shell", commit("b"), "--workspace", shop)
	elsewhere := s.createCard("shell", commit("c"), "--workspace", other)
	s.git("shop", "branch", "old", s.git("shop", "commit-tree", "-m", "Old", "HEAD^{tree}"))
	for want, flags := range map[string][]string{
		"a":             {"--parent", a, "--parent", elsewhere},
		"Open the shop": {"--parent", a, "--parent", b},
		"Old":           {"--parent", a, "--branch", "old"},
	} {
		id := s.createCard("shell", "git log -1 --format=%s", append(flags, "--workspace", shop)...)
		show := s.waitForCard(id, task.Done, task.Completed)
		if *show.LatestSummary != want || show.Runs[0].Diffstat.Files != 0 {
			t.Errorf("with %q it starts from %q, want %q", flags, *show.LatestSummary, want)
		}
	}
	wantContains(t, s.git("shop", "ls-tree", "--name-only", "fix/a"), "a\n")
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
		"needs another --branch":                         {"--workspace", shop, "--branch", "main"},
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
	s.writeFile("shop/.git/hooks/post-checkout",
		"#!/bin/sh\necho \"error: $DEPLOY_TOKEN, $DATABASE_URL\" >&2; exit 1\n")
	noError(t, os.Chmod(s.path("shop/.git/hooks/post-checkout"), 0o700))

	id := s.createCard("coder", "true", "--workspace", workspace)
	show := s.waitForCard(id, task.Blocked, task.SpawnFailed)
	wantContains(t, *show.Task.BlockReason, "error: [masked], postgres://app:[masked]@db/shop")
	wantNotContains(t, toJSON(show)+s.andon("attention"), token, password)
}
