package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"andon/internal/task"
)

// editWorktree writes a file in the worktree that a card's first run has left.
func (s *server) editWorktree(id, name, content string) {
	s.t.Helper()
	worktrees := must(filepath.Glob(s.path(".andon/worktrees/" + id + "-??????")))(s.t)
	noError(s.t, os.WriteFile(filepath.Join(worktrees[0], name), []byte(content), 0o600))
}

func TestACardThatIsFinishedByHandPassesOnTheEdits(t *testing.T) {
	for verb, c := range map[string]struct {
		script  string
		status  task.Status
		outcome task.Outcome
	}{
		"complete": {`"$ANDON_BIN" worker block --reason "Too hard"`, task.Blocked, task.RunBlocked},
		"approve":  {`"$ANDON_BIN" worker request-review --summary "Look"`, task.Review, task.ReviewRequested},
	} {
		t.Run(verb, func(t *testing.T) {
			s := startServer(t, fastConfig)
			shop := s.createRepository("shop")
			parent := s.createCard("agent", "echo half > answer; "+c.script, "--workspace", shop)
			child := s.createCard("shell", shellWaitFor("go")+"cat answer", "--workspace", shop, "--parent", parent)
			s.waitForCard(parent, c.status, c.outcome)

			s.editWorktree(parent, "answer", "whole\n")
			s.andon(verb, parent)
			s.editWorktree(parent, "answer", "too late\n")
			s.touch("go")
			if got := *s.waitForCard(child, task.Done, task.Completed).LatestSummary; got != "whole" {
				t.Errorf("the child has read %q", got)
			}
			wantContains(t, s.git("shop", "show", "andon/"+parent+":answer"), "whole")
			wantContains(t, s.andon("diff", parent), "+whole")
			wantContains(t, s.andon("show", parent), "edits that were made by hand")
		})
	}
}

func TestARefusedCompletionCommitsNothing(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo half > answer; exit 1", "--workspace", s.createRepository("shop"),
		"--max-retries", "1")
	s.waitForCard(id, task.Blocked, task.Crashed)
	s.editWorktree(id, "answer", "whole\n")
	s.wantRefused("JSON", "complete", id, "--metadata", "[]")
	wantContains(t, s.git("shop", "show", "andon/"+id+":answer"), "half")
}

func TestACardWhoseRepositoryIsGoneCanBeCompletedAndSaysSo(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "exit 1", "--workspace", s.createRepository("shop"), "--max-retries", "1")
	s.waitForCard(id, task.Blocked, task.Crashed)
	noError(t, os.RemoveAll(s.path("shop")))
	printed := must(s.command("complete", id).CombinedOutput())(t)
	s.waitForCard(id, task.Done, task.Crashed)
	for _, output := range []string{string(printed), s.andon("show", id)} {
		wantContains(t, output, "its work could not be committed")
	}
}

func TestACardThatIsFinishedByHandHasWhatWasCommittedToItsBranchAndNoOtherBranch(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	s.runShell("cd shop; git switch -qc experiment; touch idea; git add .; git commit -qm Idea; git switch -q main")
	const commitFix = "touch fix; git add .; git commit -qm Fix; "
	for warning, byHand := range map[string]string{
		"is on another branch": "cd .andon/worktrees/$id-??????; " + commitFix + "git switch -q experiment",
		"made by hand": "cd shop; git worktree remove ../.andon/worktrees/$id-??????; git switch -q andon/$id; " +
			commitFix,
	} {
		id := s.createCard("shell", "exit 1", "--workspace", shop, "--max-retries", "1")
		s.waitForCard(id, task.Blocked, task.Crashed)
		s.runShell("id=" + id + "; " + byHand)
		s.andon("complete", id)
		wantContains(t, s.andon("show", id), warning)
		s.runToDone("test -e fix -a ! -e idea", "--workspace", shop, "--parent", id)
	}
}

const landingProfiles = `  careful: {command: [sh, -e, "{body_file}"], completion: exit, review: always}
  lander: {command: [sh, -e, "{body_file}"], completion: exit, land: merge, review: asked, check: [sh, -e, check]}
`

func TestEditsThatNoReviewHasShownDoNotLandThroughAChild(t *testing.T) {
	s := startServer(t, fastConfig+landingProfiles)
	shop := s.createRepository("shop")
	parent := s.createCard("careful", "touch check", "--workspace", shop)
	s.createCard("lander", "touch child", "--workspace", shop, "--parent", parent)
	s.waitForCard(parent, task.Review, task.Completed)
	s.editWorktree(parent, "scratch", "mine\n")
	s.andon("approve", parent)

	eventually(t, "the parent is in review again", func() bool { return s.showCard(parent).Task.Status == task.Review })
	wantContains(t, s.andon("diff", parent), "+mine")
	wantNotContains(t, s.git("shop", "ls-tree", "main"), "scratch")
}

func TestALandingsMergeOfTheBaseIsNoEditByHand(t *testing.T) {
	s := startServer(t, fastConfig+landingProfiles)
	shop := s.createRepository("shop")
	s.runShell("cd shop; echo 'test ! -e mine -o ! -e theirs' > check; git add .; git commit -qm Check")
	id := s.createCard("lander", "touch mine; cd ~/shop; touch theirs; git add .; git commit -qm Theirs",
		"--workspace", shop)
	s.waitForCard(id, task.Blocked, task.Completed, task.CheckFailed)
	s.git("shop", "merge", "andon/"+id)
	s.andon("complete", id, "--no-land")
	wantNotContains(t, s.andon("show", id), "by hand")
	wantContains(t, s.andon("diff", id), "b/mine")
}
