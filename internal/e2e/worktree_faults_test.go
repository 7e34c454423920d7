package e2e

import (
	"os"
	"syscall"
	"testing"

	"andon/internal/task"
)

func (s *server) writeCheckoutHook(script string) {
	s.t.Helper()
	hook := "shop/.git/hooks/post-checkout"
	s.writeFile(hook, "#!/bin/sh\n"+script+"\n")
	noError(s.t, os.Chmod(s.path(hook), 0o700))
}

const endlessHook = "echo $$ > ~/hook; exec sleep 600"

func TestACardThatIsArchivedDuringItsCheckoutNeverStarts(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	s.writeCheckoutHook(endlessHook)
	id := s.createCard("shell", "touch ~/started", "--workspace", shop)
	hook := s.waitForPID("hook")

	s.andon("archive", id)
	s.waitForCard(id, task.Archived, task.Reclaimed)
	if processAlive(hook) || fileExists(s.path("started")) {
		t.Error("the hook is still running, or the worker has started")
	}
}

func TestASlowHookTimesOutAndDelaysNoOtherCardAndNoShutdown(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	shop := s.createRepository("shop")
	s.writeCheckoutHook("test -e ~/hook && exit; echo $$ > ~/hook; " + shellWaitFor("go"))
	slow := s.createCard("shell", "touch slow", "--workspace", shop)
	hook := s.waitForPID("hook")

	s.runToDone("true", "--workspace", shop)
	wantContains(t, s.andon("log", slow), "[andon: running the post-checkout hook]")
	s.stopWith(syscall.SIGTERM)
	if !processAlive(hook) {
		t.Fatal("the shutdown has waited for the hook, or ended it")
	}
	s.start()
	s.touch("go")
	s.waitForCard(slow, task.Done, task.Completed)
	wantContains(t, s.andon("diff", slow), "b/slow")

	s.writeCheckoutHook(endlessHook)
	s.waitForCard(s.createCard("shell", "true", "--workspace", shop, "--max-runtime", "1"), task.Blocked, task.TimedOut)
}

func TestARetryAfterAKilledCheckoutHasEveryFile(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	s.runShell(`cd shop; for i in $(seq 100 199); do echo $i > f$i; done; echo 'f150 filter=x' > .gitattributes
		git add .; git commit -qm files`)
	// The filter stops the checkout half way, and names the git that runs it and the keeper that runs the git.
	s.git("shop", "config", "filter.x.smudge",
		"test -e ~/keeper && exec cat; echo $PPID > ~/git; ps -o ppid= -p $PPID > ~/keeper; exec sleep 600")
	id := s.createCard("shell", "set -- f*; echo $#", "--workspace", shop)
	keeper, git := s.waitForPID("keeper"), s.waitForPID("git")

	s.kill()
	noError(t, syscall.Kill(keeper, syscall.SIGKILL))
	s.start()

	show := s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
	if *show.LatestSummary != "100" || show.Runs[1].Diffstat.Files != 0 || processAlive(git) {
		t.Errorf("the first git may still be running, and the runs are %s", toJSON(show.Runs))
	}
}

func TestAWorkerCannotMakeTheServerRunAProgram(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.runToDone(`
		echo '* filter=x' > .gitattributes; git init -q inner; cp .gitattributes inner
		git -C inner add .; git -C inner commit -qm inner; git add inner; git commit -qm inner
		git -C inner config filter.x.clean 'touch ~/ran; cat'; echo '* filter=x ' > inner/.gitattributes
		git config filter.x.clean 'touch ~/ran; cat'; echo "gitdir: $PWD/inner/.git" > .git; echo jam 2 >> prices.txt`,
		"--workspace", s.createRepository("shop"))
	wantContains(t, s.andon("diff", id), "+jam 2")
	wantContains(t, s.andon("gc", "--older-than", "0"), "uncommitted changes")
	if fileExists(s.path("ran")) {
		t.Error("the worker's filter has run")
	}
}

func TestWorkIsCommittedAfterTheDataFolderHasMoved(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	id := s.createCard("shell", "echo jam 2 >> prices.txt; echo > ~/started; "+shellWaitFor("go"), "--workspace", shop)
	s.waitForLine("started")
	dir := s.home.RunDir(task.Run{TaskID: task.ID(id), ID: s.showCard(id).Runs[0].ID})
	s.kill()
	s.touch("go")
	noError(t, dir.AwaitKeeper())

	moved := newServer(t, t.TempDir(), "")
	t.Cleanup(moved.cleanUp)
	noError(t, os.Rename(string(s.home), string(moved.home)))
	moved.start()
	moved.waitForCard(id, task.Done, task.Completed)
	wantContains(t, s.git("shop", "show", "andon/"+id+":prices.txt"), "jam 2")
}

func TestACardWhoseWorktreeIsLostBeforeItsCommitRunsAgain(t *testing.T) {
	for name, c := range map[string]struct {
		lost, check string
		outcome     task.Outcome
	}{
		"the worktree":     {`"$ANDON_WORKSPACE"`, "", task.Crashed},
		"its record too":   {"~/.andon/worktrees", "", task.Crashed},
		"before its check": {`"$ANDON_WORKSPACE"`, `, check: ["true"]`, task.CheckFailed},
	} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, fastConfig+`  coder: {command: [sh, -e, "{body_file}"], completion: exit`+c.check+"}")
			id := s.createCard("coder", "echo jam 2 >> prices.txt; [ $ANDON_ATTEMPT = 2 ] || rm -r "+c.lost,
				"--workspace", s.createRepository("shop"))
			show := s.waitForCard(id, task.Done, c.outcome, task.Completed)
			wantContains(t, toJSON(show.Runs[0]), "its worktree is gone")
			wantContains(t, s.git("shop", "show", "andon/"+id+":prices.txt"), "jam 2")
		})
	}
}

func TestWorkThatIsLeftInTheStashIsNamedToTheNextWorker(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	s.runShell("cd shop; echo mine >> prices.txt; git stash -q")
	id := s.createCard("shell", `
		[ $ANDON_ATTEMPT = 2 ] || { echo jam 2 >> prices.txt; git stash -q; exit 1; }
		$(grep -m1 -o 'git stash apply [0-9a-f]\+' "$ANDON_CONTEXT_FILE")`, "--workspace", shop)
	s.waitForCard(id, task.Done, task.Crashed, task.Completed)
	wantContains(t, s.andon("diff", id), "+jam 2")

	s.runShell("cd shop; git switch -qc feature; echo mine >> prices.txt; git stash -q; git switch -q main")
	wantNotContains(t, s.andon("show", s.runToDone("true", "--workspace", shop, "--branch", "feature")), "stash")
}
