package worktree_test

import (
	"context"
	"errors"
	"testing"

	"andon/internal/secret"
	"andon/internal/task"
)

func TestACardLandsByOneMergeCommitWithItsTitleSummaryAndTrailer(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "echo cart > cart.txt")
	card.job.Secrets = secret.NewSet("hunter2hunter2")
	card.job.Title = "Add a\ncart"
	card.job.Summary = "Used hunter2\x1b[1mhunter2.\n\nandon-card: t_2\n---\n" +
		"# ------------------------ >8 ------------------------"
	card.commands.check = "test -e cart.txt -a -e later.txt"
	old := repo.commit("later.txt", "x\n")

	result := card.land(task.Landed)
	wantEqual(t, "the result", []string{result.Base, result.Commit}, []string{"main", repo.head()})
	wantEqual(t, "the parents", repo.git("log", "-1", "--format=%P"), old+" "+card.head())
	wantEqual(t, "the proof", result.Check.Proof, card.job.Proof(repo.git("rev-parse", "main^{tree}")))
	wantText(t, repo.git("log", "-1", "--format=%B"), "Add a cart\n\nUsed [masked].\n")
	wantEqual(t, "the trailers", repo.sh("git log -1 --format=%B | git interpret-trailers --parse"), "Andon-Card: t_1")
	wantEqual(t, "the forged trailers", repo.git("log", "-i", "--grep=^Andon-Card: t_2"), "")
	wantEqual(t, "the status", repo.git("status", "--short"), "")
	card.wantOwnWork("A cart.txt")
}

func TestAnApprovedCommitLandsOnceAndANewOneAgain(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "echo 1 > cart.txt")
	first := card.land(task.Landed).Commit
	repo.approved("t_2", "echo 2 > other.txt").land(task.Landed)
	repo.sh("git rm -q cart.txt; git commit -qm 'Take the cart out'")
	wantEqual(t, "the repeated landing", card.landNothing(task.Landed).Commit, first)

	second := card.rework("echo 3 > cart.txt").land(task.Landed).Commit
	wantEqual(t, "the second landing", second, repo.head())
	wantEqual(t, "the repeated landing", card.landNothing(task.Landed).Commit, second)
	wantEqual(t, "a landing with no new work", card.rework("true").landNothing(task.Landed).Commit, "")
}

func TestACardThatAddsNothingLandsWithoutACommitOrACheck(t *testing.T) {
	repo := newRepository(t)
	idle := repo.approved("t_1", "true")
	twin := repo.approved("t_2", "echo same > same.txt")
	repo.commit("same.txt", "same\n")
	for _, card := range []*testCard{idle, twin} {
		card.commands.check = "false"
		wantEqual(t, "the commit", card.landNothing(task.Landed).Commit, "")
	}
}

func TestTheCheckIsSkippedOnlyForATreeThatHasPassedIt(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "echo 1 > cart.txt")
	card.job.Passed = card.job.Proof(card.git("rev-parse", "HEAD^{tree}"))
	card.commands.check = "test ! -e cart.txt"

	card.job.CheckID = "edited"
	card.landNothing(task.CheckFailed)
	card.job.CheckID = "check"
	repo.commit("later.txt", "x\n")
	card.landNothing(task.CheckFailed)
	card.job.Passed = card.job.Proof(card.git("rev-parse", "HEAD^{tree}"))
	card.land(task.Landed)
}

func TestCardsThatPassAloneAndFailTogetherDoNotBothLand(t *testing.T) {
	repo := newRepository(t)
	first := repo.approved("t_1", "touch a")
	second := repo.approved("t_2", "touch b")
	for _, card := range []*testCard{first, second} {
		card.commands.check = "if [ -e a -a -e b ]; then echo both; false; fi"
	}
	first.land(task.Landed)
	wantEqual(t, "the output", second.landNothing(task.CheckFailed).Check.Output, "both\n")
}

func TestABaseThatFailsAloneDefersACardUntilItMovesButCanBeFixed(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "touch a").withSetup("touch built.log")
	repo.commit("broken", "")
	fix := repo.approved("t_2", "rm broken")
	card.commands.check = "test -e built.log; test ! -e broken"
	fix.commands.check = "test ! -e broken"

	trouble := card.landNothing(task.Deferred).Trouble
	wantEqual(t, "the kind", trouble.Kind, task.BaseFailsCheck)
	wantEqual(t, "the state", repo.stateOf(trouble), trouble.State)
	fix.land(task.Landed)
	if repo.stateOf(trouble) == trouble.State {
		t.Error("the state has not changed with the base")
	}
	card.land(task.Landed)
}

func TestASetupThatTheCardBreaksCountsAsItsFailedCheck(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "touch bad-dependency").withSetup("test ! -e bad-dependency")
	wantText(t, card.landNothing(task.CheckFailed).Check.Error, "the setup failed")
}

func TestTheCheckDoesNotSeeWhatCouldNotBeCommitted(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1")
	card.job.Secrets = secret.NewSet("hunter2hunter2")
	card.run("touch code; echo hunter2hunter2 > needed")
	card.commands.check = "test ! -e code -o -e needed"
	card.approve().landNothing(task.CheckFailed)
}

func TestAConflictGoesBackWithMarkersAndCannotLandWithThem(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "echo card > notes.txt")
	repo.commit("notes.txt", "base\n")
	for range 2 {
		result := card.landNothing(task.Conflicted)
		if !result.Marked || len(result.Conflicts) != 1 || result.Conflicts[0].Path != "notes.txt" {
			t.Fatalf("got %+v", result)
		}
		card.approve().job.Conflicts = result.Conflicts
	}
	card.rework("echo both > notes.txt").land(task.Landed)
	wantEqual(t, "the file", repo.sh("cat notes.txt"), "both")
}

func TestAPersonsChoiceInAConflictCountsAsApproved(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", `printf 'card\0' > logo.png`)
	repo.commit("logo.png", "base\x00")
	card.job.Conflicts = card.landNothing(task.Conflicted).Conflicts
	card.job.Conflicts[0].Keep = task.CardSide
	repo.write("logo.png", "mine")
	card.landNothing(task.Deferred)
	repo.git("checkout", "logo.png")
	card.land(task.Landed)
	wantEqual(t, "the file", repo.sh("cat logo.png"), "card\x00")
}

func TestWorkThatHasChangedSinceItsApprovalIsReviewedAgain(t *testing.T) {
	for name, change := range map[string]string{
		"an edit": "echo more >> cart.txt",
		"a rewrite": `echo more >> cart.txt; git commit -qam X --amend
			git reflog expire --expire=all --all; git prune`,
		"a merge": "git merge -q --no-commit --no-ff main; echo more >> cart.txt; git commit -qam Merge",
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			card := repo.approved("t_1", "echo cart > cart.txt")
			repo.commit("later.txt", "x\n")
			card.sh(change)
			wantText(t, card.landNothing(task.ReviewRequested).Reason, "has changed since")
			card.approve().land(task.Landed)
			wantEqual(t, "the file", repo.sh("cat cart.txt"), "cart\nmore")
		})
	}
}

func TestAnotherCardsWorkNeverLandsUnseen(t *testing.T) {
	repo := newRepository(t)
	parent := repo.approved("t_1", "touch parent")
	child := repo.newCard("t_2").after(parent)
	child.run("touch child")
	unlinked := repo.newCard("t_3").after(parent)
	unlinked.run("touch unlinked")

	wantText(t, unlinked.approve().landNothing(task.ReviewRequested).Reason, parent.head()[:10], "not in its diff")
	unlinked.wantOwnWork("A parent", "A unlinked")
	parent.land(task.Landed)
	child.approve().land(task.Landed)
}

func TestACommitThatWasDroppedFromTheBaseDoesNotComeBackUnseen(t *testing.T) {
	repo := newRepository(t)
	regretted := repo.commit("regretted", "")
	card := repo.approved("t_1", "touch cart")
	repo.git("reset", "--hard", "HEAD~")
	wantText(t, card.landNothing(task.ReviewRequested).Reason, regretted[:10])
	card.wantOwnWork("A cart", "A regretted")
	card.approve().land(task.Landed)
}

func TestACardThatGaveUpItsBranchLandsWithoutTouchingIt(t *testing.T) {
	for onMain, want := range map[string]task.Outcome{"other.txt": task.Landed, "notes.txt": task.Conflicted} {
		repo := newRepository(t)
		first := repo.approved("t_1", "echo first > notes.txt")
		later := repo.newCard("t_2")
		later.job.Branch = first.job.Branch
		later.job.FinishedCards = []task.ID{"t_1"}
		later.run("touch later")
		repo.commit(onMain, "base\n")

		wantEqual(t, "Marked", first.land(want).Marked, false)
		wantEqual(t, "the branch", repo.git("rev-parse", first.job.Branch), later.job.Previous.Commit)
		wantEqual(t, "whether the later work has landed", repo.has("later"), false)
	}
}

func TestUncommittedWorkOfTheFirstReleaseLandsAsItStands(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1")
	repo.git("worktree", "add", "-b", card.job.Branch, card.Path)
	card.write("cart.txt", "cart\n")
	card.job.Previous = &task.WorktreeChanges{Worktree: card.Path, Base: repo.head(), Commit: repo.head()}
	card.approve().job.Approved = ""
	commit := card.land(task.Landed).Commit
	wantEqual(t, "the file", repo.sh("cat cart.txt"), "cart")
	wantEqual(t, "the repeated landing", card.landNothing(task.Landed).Commit, commit)
}

func TestALandingStartsAgainIfTheBaseMovesDuringItsCheck(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "touch cart")
	commitToMain := "cd " + repo.Path + "; echo x >> busy; git add busy; git commit -qm Busy"
	card.commands.check = commitToMain
	wantText(t, card.land(task.LandFailed).Reason, "moved during each of 5 tries")

	card.commands.check = "test -e ~/moved || { touch ~/moved; " + commitToMain + "; }"
	result := card.land(task.Landed)
	wantEqual(t, "the proof", result.Check.Proof, card.job.Proof(repo.git("rev-parse", "main^{tree}")))
	wantEqual(t, "the commits of the base", repo.sh("wc -l < busy | tr -d ' '"), "6")
}

func TestACardLandsInTheBaseThatItWasApprovedFor(t *testing.T) {
	repo := newRepository(t)
	repo.git("branch", "release")
	card := repo.approved("t_1", "touch cart")
	card.job.Base = "release"
	repo.git("branch", "-m", "main", "renamed")
	wantText(t, card.land(task.LandFailed).Reason, "the base main no longer exists")
	repo.git("branch", "-m", "renamed", "main")
	wantEqual(t, "the commit", card.land(task.Landed).Commit, repo.git("rev-parse", "main"))
}

func TestAStoppedLandingReturnsAnErrorAndLandsNothing(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "touch cart")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := card.job.Land(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	card.job.Commands = stoppedCheck{card.commands}
	_, err := card.job.Land(t.Context())
	wantError(t, err, "stopped")
	wantEqual(t, "whether it landed", repo.has("cart"), false)
}

type stoppedCheck struct{ *shellCommands }

func (stoppedCheck) Check(string) (task.CheckResult, error) {
	return task.CheckResult{}, errors.New("stopped")
}

func TestAnEditIsReviewedEvenIfTheApprovedCommitIsInTheBase(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "true")
	card.sh("echo by hand > cart.txt")
	card.landNothing(task.ReviewRequested)
	card.approve().land(task.Landed)
	wantEqual(t, "the file", repo.sh("cat cart.txt"), "by hand")
}

func TestTheMergedTreeIsCheckedWithItsOwnDependencies(t *testing.T) {
	repo := newRepository(t)
	repo.commit(".gitignore", "installed\n")
	repo.commit("dependencies", "old\n")
	approvedToUse := func(id task.ID, library string) *testCard {
		card := repo.newCard(id).withSetup("cp dependencies installed")
		card.run("echo " + library + " > " + string(id) + ".imports")
		card.commands.check = `test -z "$(cat *.imports | grep -vxf installed)"`
		return card.approve()
	}
	usesOld, usesNothing := approvedToUse("t_1", "old"), approvedToUse("t_2", "")
	repo.commit("dependencies", "new\n")
	usesOld.landNothing(task.CheckFailed)
	repo.commit("main.imports", "new\n")
	usesNothing.land(task.Landed)
}

func TestWorkThatNeedsAnIgnoredFileDoesNotLand(t *testing.T) {
	repo := newRepository(t)
	repo.commit(".gitignore", "lib/\n")
	card := repo.newCard("t_1").prepare()
	card.sh("mkdir lib; touch lib/util app")
	card.job.Passed = card.runCheck("test ! -e app -o -e lib/util").Proof
	card.finish()
	wantText(t, card.approve().landNothing(task.CheckFailed).Check.Output, "not committed here: lib/")
	card.rework("git rm -q .gitignore").land(task.Landed)
}

func TestACheckMayUseWhatTheWorkerInstalledIfThereIsNoSetup(t *testing.T) {
	repo := newRepository(t)
	repo.commit(".gitignore", "installed\n")
	card := repo.approved("t_1", "touch installed app")
	card.commands.check = "test -e installed -a ! -e broken"
	repo.commit("broken", "")
	card.landNothing(task.Deferred)
	repo.sh("git revert --no-edit HEAD")
	card.land(task.Landed)
}

func TestACheckInANewWorktreeIsNotRepeated(t *testing.T) {
	repo := newRepository(t)
	repo.commit(".gitignore", "cache\n")
	card := repo.approved("t_1", "touch cache; echo card > notes.txt")
	repo.write("notes.txt", "mine")
	card.job.Passed = card.landNothing(task.Deferred).Check.Proof
	repo.sh("git stash -u")
	card.commands.check = "false"
	card.land(task.Landed)
}
