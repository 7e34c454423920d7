package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/wire"
)

// wantCollected runs `andon gc` and checks its counts. It returns gc's reasons for the folders that it kept.
func (s *server) wantCollected(want string, flags ...string) (kept string) {
	s.t.Helper()
	c := andonJSON[wire.Collected](s, append([]string{"gc"}, flags...)...)
	if got := fmt.Sprintf("%d logs, %d scratch, %d worktrees", c.Logs, c.Workspaces, c.Worktrees); got != want {
		s.t.Fatalf("gc %v gives %s, want %s; it kept %v", flags, got, want, c.Kept)
	}
	return fmt.Sprint(c.Kept)
}

func TestGCRemovesOnlyTheFoldersOfFinishedCards(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	s.runShell("mkdir -p mine/deep; echo precious > mine/deep/file; chmod 555 mine/deep")
	t.Cleanup(func() { s.runShell("chmod -R u+w .") })
	plain := s.runToDone("echo hello; mkdir -p cache/mod; echo x > cache/mod/x; chmod -R a-w cache; ln -s ~/mine link")
	swapped := s.runToDone(`cd ..; rmdir "$ANDON_TASK"; ln -s ~/mine "$ANDON_TASK"`)
	s.runToDone("true", "--workspace", "dir:"+s.path("mine"))
	lent := s.runToDone("touch file")
	scratch := func(id string) string { return s.home.Scratch(task.ID(id)) }
	borrower := s.createCard("shell", "true", "--initial-status", "blocked", "--workspace", "dir:"+scratch(lent))
	failed := s.createCard("shell", "touch half; echo no route; exit 1")
	s.waitForCard(failed, task.Blocked, task.Crashed)
	s.runShell(fmt.Sprint("mkdir ", scratch(plain)+"-saved ", scratch("t_00000000")))
	kept := []string{s.path("mine"), scratch(lent), scratch(failed), scratch(plain) + "-saved", scratch("t_00000000")}
	precious := listFiles(t, kept...)
	everything := listFiles(t, scratch(""))
	events := s.andon("events")

	s.wantCollected("0 logs, 0 scratch, 0 worktrees")
	s.wantCollected("4 logs, 2 scratch, 0 worktrees", "--older-than", "0", "--dry-run")
	if listFiles(t, scratch("")) != everything || s.andon("events") != events || s.andon("log", plain) != "hello\n" {
		t.Fatal("a dry run changed something")
	}
	reasons := s.wantCollected("4 logs, 2 scratch, 0 worktrees", "--older-than", "0")
	wantContains(t, reasons, lent+" the unfinished card "+borrower)
	if after := listFiles(t, kept...); after != precious {
		t.Errorf("these were changed:\n%s", after)
	}
	for _, id := range []string{plain, swapped} {
		if _, err := os.Lstat(scratch(id)); err == nil {
			t.Errorf("%s is still there", scratch(id))
		}
	}
	wantContains(t, s.andon("log", failed), "no route")
	if left := s.andon("events"); strings.Contains(left, plain) || !strings.Contains(left, failed) {
		t.Errorf("the events are:\n%s", left)
	}

	wantContains(t, s.getPage("/tasks/"+plain)+s.getPage(fmt.Sprint("/runs/", s.showCard(plain).Runs[0].ID)), "hello")
	s.andon("reopen", plain)
	s.waitForCard(plain, task.Done, task.Completed, task.Completed)
}

func TestGCDoesNotFollowAFolderThatWasMovedOutAndLinked(t *testing.T) {
	s := startServer(t, fastConfig)
	s.runToDone("echo x > file")
	s.runShell("mv .andon/workspaces elsewhere; ln -s ~/elsewhere .andon/workspaces")
	before := listFiles(t, s.path("elsewhere"))
	reasons := s.wantCollected("1 logs, 0 scratch, 0 worktrees", "--older-than", "0")
	wantContains(t, reasons, "outside the data folder")
	if after := listFiles(t, s.path("elsewhere")); after != before {
		t.Errorf("it now holds:\n%s", after)
	}
}

func TestGCKeepsUncommittedWorkAndEveryBranch(t *testing.T) {
	requireProgram(t, "install git", "git")
	s := startServer(t, fastConfig)
	const commit = "git -c user.name=A -c user.email=a@example.com commit -qm work"
	const start = "git init -q; echo 1 > file; git add .; "
	s.runShell("mkdir shop; cd shop; " + start + commit)
	runInWorktree := func(script string) string {
		return s.runToDone(script, "--workspace", "worktree:"+s.path("shop"))
	}
	clean := runInWorktree("echo more >> file; git add .; " + commit)
	byHand := func(script string) string {
		id := runInWorktree("true")
		s.runShell("cd .andon/worktrees/" + id + "-*/; " + script)
		return id
	}
	edited := byHand("echo more >> file")
	added := runInWorktree("echo $ANDON_RUN_TOKEN > new")
	detached := byHand("git checkout -q --detach; " + commit + " --allow-empty")
	deleted := byHand(`rm -r "$PWD"`)
	// This card's scratch folder is the repository that holds the next card's branch.
	cloned := s.runToDone(start + commit)
	s.runToDone(commit+" --allow-empty", "--workspace", "worktree:"+s.home.Scratch(task.ID(cloned)))
	branches := "git -C shop for-each-ref; git -C " + s.home.Scratch(task.ID(cloned)) + " for-each-ref"
	before := s.runShell(branches)

	s.wantCollected("7 logs, 0 scratch, 2 worktrees", "--older-than", "0", "--dry-run")
	reasons := s.wantCollected("7 logs, 0 scratch, 2 worktrees", "--older-than", "0")
	wantContains(t, reasons, "uncommitted changes", "on no branch", "repository")
	left := listFiles(t, filepath.Join(string(s.home), config.WorktreesFolder))
	wantContains(t, left, edited, added, detached)
	if strings.Contains(left, clean) || strings.Contains(left, deleted) || s.runShell(branches) != before {
		t.Errorf("the branches are\n%s\nand the worktrees\n%s", s.runShell(branches), left)
	}

	s.andon("reopen", clean)
	s.waitForCard(clean, task.Done, task.Completed, task.Completed)
	if got := s.runShell("cat .andon/worktrees/" + clean + "-*/file"); got != "1\nmore\nmore\n" {
		t.Errorf("the reopened card did not go on from its branch: %q", got)
	}
}

func TestAPersonsOwnFolderIsUntouchedByCompleteArchiveAndGC(t *testing.T) {
	s := startServer(t, fastConfig)
	s.writeFile("project/notes", "precious")
	before := listFiles(t, s.path("project"))
	wantUntouched := func(by string) {
		t.Helper()
		if after := listFiles(t, s.path("project")); after != before || s.readFile("project/notes") != "precious" {
			t.Fatalf("after %s the folder holds:\n%s", by, after)
		}
	}
	own := s.runToDone("ls notes", "--workspace", "dir:project")
	linked := s.runToDone("ln -s ~/project folder; ln -s ~/project/notes file")
	wantUntouched("complete")
	s.andon("archive", own, linked)
	wantUntouched("archive")
	s.wantCollected("2 logs, 1 scratch, 0 worktrees", "--older-than", "0")
	wantUntouched("gc")
}

func TestAChildCanStillReadItsGrandparentsFilesAfterGC(t *testing.T) {
	s := startServer(t, fastConfig)
	grandparent := s.runToDone(`echo 42 > rows; echo "$PWD/rows" > ~/where`)
	parent := s.runToDone("echo checked", "--parent", grandparent)
	child := s.createCard("shell", `cat "$(cat ~/where)"`, "--parent", parent, "--initial-status", "blocked")
	report := s.andon("gc", "--older-than", "0")
	wantContains(t, report, "Removed 0 logs, 0 scratch folders", "events: about a card that is unfinished",
		fmt.Sprintf("the unfinished card %s may need it, as %s is a parent of %s", child, grandparent, parent))

	s.andon("unblock", child)
	wantContains(t, *s.waitForCard(child, task.Done, task.Completed).LatestSummary, "42")
	s.andon("gc", "--older-than", "0")
	if _, err := os.Stat(s.home.Scratch(task.ID(grandparent))); err == nil {
		t.Error("the grandparent's folder is kept, although every card is done")
	}
}

func TestARemovedLogSaysSo(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.runToDone("echo hello")
	run := fmt.Sprint("/runs/", s.showCard(id).Runs[0].ID)
	wantContains(t, s.getPage(run), "Download the log")
	s.andon("gc", "--older-than", "0")
	wantNotContains(t, s.getPage(run), "Download the log")
	wantContains(t, s.andon("log", id), "gc has removed")
	wantContains(t, s.getPage(run+"/log"), "gc has removed")
	wantContains(t, s.getPage(run), "has removed the logs")
	wantContains(t, s.getPage("/tasks/"+id), "has removed the logs")

	silent := s.runToDone("true")
	wantNotContains(t, s.andon("log", silent)+s.getPage("/tasks/"+silent), "has removed")
}

func TestGCAndRmDeleteNothingThroughAMount(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	requireProgram(t, "install git", "git")
	s := startServerOnDisk(t, disk, fastConfig)
	// The folder is on the data folder's own file system, so that no device number gives its mounts away.
	outside := filepath.Join(disk, "outside")
	s.runShell("mkdir " + outside + "; echo precious > " + outside + "/file")
	s.runShell("git init -q shop; cd shop; echo '*data' > .gitignore; git add .; " +
		"git -c user.name=A -c user.email=a@example.com commit -qm start")
	mount := "mkdir 'my data' && mount --bind " + outside + " 'my data'"
	cards := []string{
		s.runToDone(mount),
		s.runToDone(mount, "--workspace", "worktree:"+s.path("shop")),
		s.runToDone("touch file && mount --bind " + outside + ` "$PWD"`),
	}
	leftOver := s.home.Scratch(task.ID(s.runToDone("true"))) + ".gc-removing"
	s.runShell("mkdir " + leftOver + " && cd " + leftOver + " && " + mount)
	s.runToDone("touch file")

	reasons := s.wantCollected("5 logs, 1 scratch, 0 worktrees", "--older-than", "0")
	s.andon(append([]string{"archive"}, cards...)...)
	removal := s.andon(append([]string{"rm"}, cards...)...)
	if strings.Count(reasons, "is mounted") != 4 || strings.Count(removal, "is mounted") != 3 {
		t.Errorf("gc says %s\nand rm says %s", reasons, removal)
	}
	wantContains(t, s.runShell("cat "+outside+"/file"), "precious")
}
