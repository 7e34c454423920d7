package worktree_test

import (
	"os"
	"testing"

	"andon/internal/task"
)

func TestTheCheckOfALandingSeesNothingThatDoesNotLand(t *testing.T) {
	for name, c := range map[string]struct{ work, firstCheck string }{
		"an empty folder":     {"touch code; mkdir needed", "true"},
		"what a check writes": {"touch code", "touch needed"},
	} {
		t.Run(name, func(t *testing.T) {
			card := newRepository(t).newCard("t_1").prepare()
			card.sh(c.work)
			card.job.Passed = card.runCheck(c.firstCheck).Proof
			card.finish()
			card.commands.check = "test ! -e code -o -e needed"
			card.approve().landNothing(task.CheckFailed)
		})
	}
}

func TestACardDoesNotLandWithoutWhatAPersonHasAddedToItsBranchElsewhere(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "touch cart")
	repo.sh("git worktree remove " + card.Path + "; git switch -q andon/t_1; git commit -q --allow-empty -m Fix")
	result, err := card.job.Land(t.Context())
	check(t, err)
	wantText(t, result.Reason, "the branch andon/t_1 is checked out in "+repo.Path)

	repo.git("switch", "main")
	card.landNothing(task.ReviewRequested)
}

func TestAChildHasTheWorkOfAParentFromBeforeTheRepositoryWasMoved(t *testing.T) {
	repo := newRepository(t)
	parent := repo.approved("t_p", "touch parent")
	moved := repo
	moved.Path += "-moved"
	check(t, os.Rename(repo.Path, moved.Path))

	child := moved.newCard("t_c").after(parent)
	child.run("test -e parent; touch child")
	child.wantOwnWork("A child")

	result, err := parent.job.Land(t.Context())
	check(t, err)
	wantText(t, result.Reason, "the repository "+repo.Path+" is gone")
}

func TestACardDoesNotCountAsLandedIfAFormerChildHasUndoneItsWork(t *testing.T) {
	for name, c := range map[string]struct {
		child, parentAgain string
		want               task.Outcome
	}{
		"it is intact":         {"touch other", "", task.Landed},
		"a file is dropped":    {"rm cart", "", task.RunBlocked},
		"a line is dropped":    {"sed -i -e /four/d -e 1s/^/new/ notes.txt", "", task.RunBlocked},
		"a line is added":      {"sed -i 1inew notes.txt", "", task.Landed},
		"the parent has added": {"rm cart", "touch more", task.RunBlocked},
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			parent := repo.approved("t_p", "touch cart; echo four >> notes.txt")
			child := repo.newCard("t_c").after(parent)
			child.run("true")
			if c.parentAgain != "" {
				parent.rework(c.parentAgain)
			}
			child.after().run(c.child)
			child.approve().land(task.Landed)
			parent.landNothing(c.want)
			parent.rework("touch again").land(task.Landed)
		})
	}
}

func TestACardThatWasMergedByHandHasLandedWhateverFollowed(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "touch old")
	repo.sh("git merge -q andon/t_1; git mv old new; git commit -qm Rename")
	repo.approved("t_2", "touch later").land(task.Landed)
	card.landNothing(task.Landed)
}

func TestTheChildOfAJoinWithNoChangesLandsWithoutAnotherReview(t *testing.T) {
	repo := newRepository(t)
	left, right := repo.approved("t_l", "touch left"), repo.approved("t_r", "touch right")
	join := repo.newCard("t_j").after(left, right)
	join.run("true")
	child := repo.newCard("t_c").after(join)
	child.run("touch child")
	for _, card := range []*testCard{left, right, join.approve(), child.approve()} {
		card.land(task.Landed)
	}
}

func TestWorkOfTheFirstReleaseThatWasDeletedUncommittedDoesNotLand(t *testing.T) {
	card := newRepository(t).releasedCard("t_1", "touch cart")
	check(t, os.RemoveAll(card.Path))
	card.job.Stage, card.job.LandMode = task.StageLand, task.LandMerge
	result, err := card.job.Land(t.Context())
	check(t, err)
	wantText(t, result.Reason, "its worktree is gone, and its work was never committed")
}

func TestAChildOfTheRemotesBaseHasAParentThatWasMergedLocallyByHand(t *testing.T) {
	repo := newHostedRepository(t)
	parent := repo.checkout.approved("t_p", "touch parent")
	repo.git("merge", "andon/t_p")
	child := repo.newCard("t_c").after(parent)
	child.job.Parents[0].Landed, child.job.Parents[0].Changes.Files = true, 1
	child.run("test -e parent")
}

func TestAFolderThatTakesThePlaceOfADeletedWorktreeDeletesNothing(t *testing.T) {
	for _, remove := range []string{"rm -r ", "git worktree remove --force "} {
		repo := newRepository(t)
		card := repo.newCard("t_1").prepare()
		repo.sh(remove + card.Path + "; mkdir -p " + card.Path + "/src")
		card.write("src/new.txt", "new\n")

		wantEqual(t, "whether the worktree is missing", card.finish().Missing, true)
		card.wantOwnWork("A src/new.txt")
		wantEqual(t, "whether it is missing after the next run", card.run("test -e notes.txt").Missing, false)

		repo.sh(remove + card.Path + "; mkdir " + card.Path + "; touch " + card.Path + "/.swap")
		wantEqual(t, "whether it is missing if that came before the run", card.run("test -e notes.txt").Missing, false)
	}
}
