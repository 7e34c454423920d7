package e2e

import (
	"strings"
	"testing"

	"andon/internal/task"
	"andon/store"
)

// addReleasedWork adds a card whose run has left an uncommitted file, as the first release would have, and ends that
// run with a verdict. The server must be down.
func (s *server) addReleasedWork(file string, verdict func(task.Handoff) task.Action) (id string) {
	s.t.Helper()
	ctx := s.t.Context()
	s.withStore(func(db *store.Store) {
		workspace := task.Workspace{Kind: task.Worktree, Path: s.path("shop")}
		settings := task.Settings{Title: "Add " + file, Assignee: "agent", Workspace: workspace}
		card := must(db.Tasks.Create(ctx, "admin", task.Draft{Settings: settings}))(s.t)
		id = string(card.ID)
		worktree := s.home.Worktree(card.ID, workspace.Path, card.BranchName())
		s.git("shop", "worktree", "add", "-b", card.BranchName(), worktree)
		s.writeFile(strings.TrimPrefix(worktree, s.dir)+"/"+file, "not committed\n")

		start := s.git("shop", "rev-parse", "HEAD")
		changes := task.WorktreeChanges{Worktree: worktree, Base: start, Commit: start, Files: 1, Uncommitted: true}
		run := must(db.Runs.Claim(ctx))(s.t).Runs[0].Run
		must(db.Runs.Apply(ctx, run, task.ByWorker(verdict(task.Handoff{Summary: "Did it"}))))(s.t)
		exit := task.Exit{Ending: task.Exited, Code: new(0), Committed: task.Committed{WorktreeChanges: &changes}}
		must(db.Runs.Apply(ctx, run, task.Close(exit)))(s.t)
	})
	return id
}

func TestUpgradeCommitsAndLandsTheWorkThatTheFirstReleaseLeft(t *testing.T) {
	s := startServer(t, fastConfig)
	shop := s.createRepository("shop")
	s.kill()
	deleted := s.addReleasedWork("deleted.txt", task.RequestReview)
	s.runShell("rm -r .andon/worktrees/" + deleted + "-*")
	inReview := s.addReleasedWork("reviewed.txt", task.RequestReview)
	done := s.addReleasedWork("done.txt", task.ReportComplete)
	parent := s.addReleasedWork("parent.txt", task.ReportComplete)
	s.start()

	eventually(t, "the review is of a commit", func() bool { return !*s.showCard(inReview).Runs[0].Uncommitted })
	wantContains(t, s.andon("diff", inReview), "reviewed.txt", "+not committed")
	s.andon("approve", inReview, "--land")
	s.waitForCard(inReview, task.Done, task.ReviewRequested, task.Landed)

	s.andon("approve", deleted, "--land")
	s.waitForCard(deleted, task.Blocked, task.ReviewRequested, task.LandFailed, task.LandFailed)

	s.andon("land", done)
	s.waitForCard(done, task.Done, task.Completed, task.Landed)

	child := s.runToDone("cp parent.txt child.txt", "--workspace", shop, "--parent", parent)
	s.andon("land", child)
	s.waitForCard(child, task.Done, task.Completed, task.Landed)
	s.wantLanded(inReview, done, parent, child)
	wantContains(t, s.git("shop", "ls-files"), "reviewed.txt", "done.txt", "parent.txt", "child.txt")
}

func TestUpgradeCommitsNoSecretOfAnotherCardsProfile(t *testing.T) {
	// The secret is what addReleasedWork writes. The shell profile, which commits the work, does not know it.
	config := strings.Replace(fastConfig, "agent: {", "agent: {env: {API_TOKEN: not committed}, ", 1)
	s := startServer(t, config)
	shop := s.createRepository("shop")
	s.kill()
	parent := s.addReleasedWork("parent.env", task.ReportComplete)
	holder := s.addReleasedWork("holder.env", task.ReportComplete)
	s.start()

	s.runToDone("true", "--workspace", shop, "--parent", parent, "--branch", "andon/"+holder)
	wantNotContains(t, s.git("shop", "log", "--all", "--name-only"), ".env")
}
