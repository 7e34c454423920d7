package worktree_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"andon/internal/secret"
	"andon/internal/task"
)

func TestTheBaseFollowsItsRule(t *testing.T) {
	const originHead = "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/"
	for name, c := range map[string]struct{ script, setting, want string }{
		"main before the checked-out branch": {"true", "", "main"},
		"origin/HEAD before main":            {"git branch trunk; " + originHead + "trunk", "", "trunk"},
		"an origin/HEAD that dangles":        {originHead + "gone", "", "main"},
		"master":                             {"git branch -m main master", "", "master"},
		"the checked-out branch":             {"git branch -D main", "", "wip"},
		"a setting":                          {"git branch release main; git tag release", "release", "release"},
		"HEAD":                               {"true", "HEAD", "wip"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			repo.sh("git switch -c wip; git commit --allow-empty -m wip; " + c.script)
			card := repo.newCard("t_1")
			card.job.Base = c.setting
			changes := card.run("true").Changes
			wantEqual(t, "the base", changes.BaseBranch, c.want)
			wantEqual(t, "the commit", changes.Commit, repo.git("rev-parse", "refs/heads/"+c.want))

			repo.sh("git switch -c later; " + originHead + "later")
			wantEqual(t, "the base of the next run", card.run("true").Changes.BaseBranch, c.want)
		})
	}
}

func TestACardThatCannotStartSaysWhatToFix(t *testing.T) {
	for name, c := range map[string]struct{ script, base, branch, want string }{
		"a missing base":    {"true", "gone", "", "has no branch gone to start from: create it, or name another"},
		"no commit":         {"git update-ref -d refs/heads/main", "", "", "has no commit to start from"},
		"a detached HEAD":   {"git switch --detach", "HEAD", "", "no branch is checked out in "},
		"the base's branch": {"git switch -c wip", "", "main", "the card's branch main is also its base"},
		"the owner's branch": {
			"git switch -c wip", "", "wip", "switch to another branch there, or give the card another --branch",
		},
		"a branch in the way": {"git branch andon", "", "", "'refs/heads/andon' exists"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			repo.sh(c.script)
			card := repo.newCard("t_1")
			card.job.Base = c.base
			if c.branch != "" {
				card.job.Branch = c.branch
			}
			wantError(t, card.prepareError(), c.want)
			wantEqual(t, "the changes", card.job.Previous, nil)
		})
	}
}

func TestAnyKindOfRepositoryCanBeTheSource(t *testing.T) {
	repo := newRepository(t)
	repo.sh("mkdir -p web/app; touch web/app/index.html; git add .; git commit -m web")
	repo.sh("git clone -q --bare . ~/bare.git; git worktree add -q -b linked ~/linked")
	repo.sh("git config uploadpack.allowFilter true")
	repo.sh(`git clone -q --filter=blob:none --sparse "file://$PWD" ~/partial`)
	for i, name := range []string{"bare.git", "linked", "linked/web/app", "partial"} {
		source := repo
		source.Path = filepath.Join(repo.variable("HOME"), name)
		card := source.newCard(task.ID(fmt.Sprint("t_", i)))
		card.job.Base = task.CheckedOutBranch
		changes := card.run("test -e web/app/index.html; touch new").Changes
		wantEqual(t, "the files", card.git("diff", "--name-only", changes.Base, changes.Commit), "new")
		if name == "linked/web/app" {
			wantEqual(t, "the workspace", card.job.Workspace(), card.Path+"/web/app")
			wantEqual(t, "the base", changes.BaseBranch, "linked")
		}
	}

	source := repo
	source.Path += "/untracked"
	check(t, os.Mkdir(source.Path, 0o700))
	wantError(t, source.newCard("t_9").prepareError(), "has no folder untracked")
}

func TestAWorktreeWhoseHookFailedIsCreatedAgain(t *testing.T) {
	repo := newRepository(t)
	repo.hook("post-checkout", "touch half; echo 'error: no access with hunter2hunter2'; exit 3")
	card := repo.newCard("t_1")
	card.job.Secrets = secret.NewSet("hunter2hunter2")

	wantError(t, card.prepareError(), "post-checkout hook failed: error: no access with [masked]")
	wantText(t, card.log.String(), "[andon: checking out andon/t_1]", "no access with [masked]")
	wantEqual(t, "the changes", card.job.Previous, nil)

	repo.hook("post-checkout", `echo "$@" > arguments`)
	card.run("test ! -e half; touch a")
	card.wantOwnWork("A a")
	wantEqual(t, "the hook's arguments", card.sh("cat arguments"), fmt.Sprintf("%040d %s 1", 0, repo.head()))
}

func TestCommitsOnTheBranchOfAFailedCheckoutAreKept(t *testing.T) {
	repo := newRepository(t)
	repo.hook("post-checkout", "exit 1")
	card := repo.newCard("t_1")
	wantError(t, card.prepareError(), "hook failed")
	byHand := repo.git("commit-tree", "-p", "main", "-m", "By hand", "main^{tree}")
	repo.git("branch", "--force", card.job.Branch, byHand)
	wantError(t, card.prepareError(), "hook failed")

	repo.hook("post-checkout", "true")
	wantEqual(t, "the commit", card.prepare().head(), byHand)
}

func TestFifteenCardsStartAtOnce(t *testing.T) {
	repo := newRepository(t)
	// Each hook waits for all of the others, so no card can be holding up the rest.
	repo.sh("mkdir ~/started")
	repo.hook("post-checkout", `touch ~/started/${PWD##*/}
		for i in $(seq 600); do test $(ls ~/started | wc -l) = 15 && exit; sleep 0.1; done; exit 1`)
	var group errgroup.Group
	for i := range 15 {
		card := repo.newCard(task.ID(fmt.Sprint("t_", i)))
		group.Go(func() error {
			_, err := card.job.Prepare(t.Context())
			return err
		})
	}
	check(t, group.Wait())
}

func TestABranchThatExistedIsUsedAsItIsUnlessTheCardLands(t *testing.T) {
	repo := newRepository(t)
	repo.git("switch", "-c", "release-1")
	start := repo.commit("release", "1\n")
	repo.git("switch", "main")
	repo.commit("new-in-main", "new\n")
	card := repo.newCard("t_1")
	card.job.Branch = "release-1"

	changes := card.run("test ! -e new-in-main; touch fix").Changes
	card.wantOwnWork("A fix")
	wantEqual(t, "the start", changes.Start, start)
	wantEqual(t, "what is carried", changes.Carried, []string{start})

	card.job.LandMode = task.LandMerge
	wantEqual(t, "what is carried", card.run("test -e new-in-main").Changes.Carried, nil)
	card.wantOwnWork("A fix", "A release")
}

func TestAFinishedCardGivesUpItsBranchAndCanTakeItBack(t *testing.T) {
	repo := newRepository(t)
	first, second := repo.newCard("t_1"), repo.newCard("t_2")
	first.job.Branch, second.job.Branch = "feature", "feature"
	first.run("touch first")
	first.write("by-hand", "")
	wantError(t, second.prepareError(), "belongs to the card t_1, which is not finished")

	second.job.FinishedCards = []task.ID{"t_1"}
	second.run("test -e first -a -e by-hand; touch second")
	second.wantOwnWork("A second")

	first.job.Stage = task.StageLand
	changes := first.finish().Changes
	work := repo.git("diff", "--name-only", changes.Base, changes.Commit)
	wantEqual(t, "the first card's work", work, "by-hand\nfirst")

	first.job.Stage, first.job.FinishedCards = task.StageWork, []task.ID{"t_2"}
	first.run("test -e second; touch again")
	first.wantAtRest()
	wantEqual(t, "the second card's branch", second.git("branch", "--show-current"), "")
}

func TestAReviewerGetsAThrowawayWorktree(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1").withSetup("touch ready.log; echo spoiled > notes.txt")
	reviewed := card.run("touch a").Changes.Commit
	card.commit("later", "later\n")

	card.job.Stage = task.StageReview
	review := card.prepare().checkout
	review.Path = card.job.Workspace()
	wantEqual(t, "the commit", review.head(), reviewed)
	review.sh("test -e ready.log; git diff --exit-code; touch scribble; mkdir -p locked/in; chmod 500 locked")
	wantEqual(t, "the folders that it may write", card.job.CommitAccess(t.Context()).Folders, nil)

	wantEqual(t, "the changes", card.finish().Changes, nil)
	wantEqual(t, "whether the worktree remains", review.has("."), false)
	wantEqual(t, "the worktrees", repo.sh("ls .git/worktrees"), filepath.Base(card.Path))
}

func TestAllThatIsOnACardsOwnBranchIsItsWork(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1")
	card.run("touch first")
	repo.commit("later", "")

	// The card's workspace was edited, so it has a new worktree.
	card.Path = strings.Replace(card.Path, "0a1b2c", "3d4e5f", 1)
	card.job.Worktree, card.job.Previous = card.Path, nil
	card.run("test -e later; touch second")
	card.wantOwnWork("A first", "A second")
}

func TestACardWaitsForAnotherThatIsCommittingItsWork(t *testing.T) {
	card := newRepository(t).newCard("t_1")
	card.run("true")
	folder, err := os.Open(card.Path)
	check(t, err)
	defer folder.Close()
	check(t, syscall.Flock(int(folder.Fd()), syscall.LOCK_EX))

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err = card.job.Prepare(ctx)
	wantError(t, err, context.DeadlineExceeded.Error())
}
