package worktree_test

import (
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"andon/internal/task"
)

// releasedCard returns a card whose worktree the first release made at HEAD, and in which a script has then run.
func (c checkout) releasedCard(id task.ID, script string) *testCard {
	c.t.Helper()
	card := c.newCard(id)
	c.git("worktree", "add", "--no-track", "-b", card.job.Branch, card.Path, "HEAD")
	card.sh(script)
	card.job.Previous = &task.WorktreeChanges{Worktree: card.Path, Base: c.head(), Commit: c.head(), Uncommitted: true}
	return card
}

func TestAWorktreeOfTheFirstReleaseKeepsItsWork(t *testing.T) {
	const admin = `"$(git rev-parse --git-dir)"`
	for name, script := range map[string]string{
		"whole":  "true",
		"sparse": "git sparse-checkout set --sparse-index src; test ! -e docs",
		"half checked out": "rm -r docs/b " + admin + "/index; : > docs/a; touch " + admin + "/index.lock; " +
			"echo initializing > " + admin + "/locked",
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			repo.sh("mkdir docs; echo a > docs/a; echo b > docs/b; git add .; git commit -m docs")
			card := repo.releasedCard("t_1", script+"; echo four >> notes.txt; touch new")
			repo.commit("later", "later\n")

			wantEqual(t, "the start", card.finish().Changes.Start, "")
			card.wantOwnWork("A new", "M notes.txt")
			card.wantAtRest()
			wantEqual(t, "the files", card.prepare().sh("cat docs/* later"), "a\nb\nlater")
		})
	}
}

func TestAWorktreeThatTheFirstReleaseStartedOffTheBaseStaysThere(t *testing.T) {
	repo := newRepository(t)
	repo.commit("in-main", "")
	repo.git("switch", "-c", "wip", "HEAD~")
	start := repo.commit("in-wip", "")
	card := repo.releasedCard("t_1", "touch new")

	wantEqual(t, "what is carried", card.run("test ! -e in-main").Changes.Carried, []string{start})
	card.wantOwnWork("A new")
}

func TestChildrenGetTheUncommittedWorkOfAParentOfTheFirstRelease(t *testing.T) {
	repo := newRepository(t)
	parent := repo.releasedCard("t_p", "touch a; git add a; git commit -m a; touch b")
	children := []*testCard{repo.newCard("t_1").after(parent), repo.newCard("t_2").after(parent)}
	var group errgroup.Group
	for _, child := range children {
		group.Go(func() error {
			_, err := child.job.Prepare(t.Context())
			return err
		})
	}
	check(t, group.Wait())
	for _, child := range children {
		child.sh("test -e a -a -e b; touch own")
		wantEqual(t, "what is carried", child.finish().Changes.Carried, []string{parent.head()})
		child.wantOwnWork("A own")
	}
}

func TestAReviewerSeesTheUncommittedWorkOfTheFirstRelease(t *testing.T) {
	card := newRepository(t).releasedCard("t_1", "touch a")
	card.job.Stage = task.StageReview
	card.prepare().sh("test -e " + card.job.Workspace() + "/a")
}

func TestWorktreesMoveWithTheDataFolder(t *testing.T) {
	repo := newRepository(t)
	parent, holder := repo.releasedCard("t_p", "touch parent"), repo.newCard("t_h")
	holder.run("touch holder")
	card := repo.newCard("t_1").after(parent)
	repo.sh("mv ~/worktrees ~/moved")
	card.Path = strings.Replace(card.Path, "/worktrees/", "/moved/", 1)
	card.job.Worktree, card.job.Branch, card.job.FinishedCards = card.Path, holder.job.Branch, []task.ID{"t_h"}

	card.run("test -e parent -a -e holder; touch own")
	card.wantOwnWork("A own")
	wantEqual(t, "what git would prune", repo.git("worktree", "prune", "--dry-run", "--verbose"), "")
}

func TestWorkThatTheFirstReleaseLeftOnTheBaseReachesItOnlyByLanding(t *testing.T) {
	for _, committer := range []string{"the card", "its child"} {
		t.Run(committer, func(t *testing.T) {
			repo := newRepository(t)
			base := repo.head()
			card := repo.releasedCard("t_1", "touch new")
			repo.git("switch", "-c", "wip")
			card.git("switch", "main")
			card.job.Branch = "main"

			if committer == "its child" {
				repo.newCard("t_2").after(card).run("test -e new")
			}
			card.job.Approved = card.finish().Changes.Commit
			wantEqual(t, "main", repo.git("rev-parse", "main"), base)
			wantError(t, card.prepareError(), "is also its base")

			card.job.Stage, card.job.LandMode = task.StageLand, task.LandMerge
			result, err := card.job.Land(t.Context())
			check(t, err)
			wantEqual(t, "the outcome", result.Outcome, task.Landed)
			wantEqual(t, "what has landed", repo.git("diff", "--name-only", base, "main"), "new")
		})
	}
}
