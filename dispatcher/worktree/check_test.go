package worktree_test

import (
	"testing"

	"andon/internal/secret"
)

func TestTheSetupRunsUntilItHasSucceededOnce(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1").withSetup("echo run >> ~/runs; touch half; test -e ~/fixed")
	wantError(t, card.prepareError(), "the setup failed")
	card.wantOwnWork()

	repo.sh("touch ~/fixed")
	card.run("true")
	card.run("true")
	wantEqual(t, "the runs", repo.sh("cat ~/runs"), "run\nrun")
}

func TestByproductsAreNotTheCardsWork(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1").withSetup(`mkdir node_modules gen; (cd node_modules; seq 200 | xargs touch)
		touch gen/a gen/b; echo setup >> notes.txt`)
	card.prepare().sh("git diff --exit-code; touch gen/mine; echo mine > gen/b; git add .")

	result := card.runCheck(`test -e node_modules/1; touch coverage.out; echo formatted > gen/mine; rm notes.txt
		touch build.log staged; git add staged; git commit -m check gen/mine; git switch -c elsewhere`)
	wantEqual(t, "the proof", result.Proof, "check:"+card.git("rev-parse", "andon/t_1^{tree}"))
	card.job.Approved = card.finish().Changes.Commit
	card.wantOwnWork("A gen/b", "A gen/mine")
	card.sh("test -e notes.txt -a ! -s gen/mine -a -e node_modules/1")
	wantEqual(t, "what was undone", card.git("show", "refs/andon/t_1-0a1b2c/undone:gen/mine"), "formatted")

	// The base stops ignoring a file that the check wrote.
	repo.commit(".gitignore", "")
	wantEqual(t, "whether it is as approved", card.run("true").Changes.AsApproved, true)
	card.wantOwnWork("A gen/b", "A gen/mine")
}

func TestAnEditThatTheSetupHidesIsUndoneToo(t *testing.T) {
	card := newRepository(t).newCard("t_1")
	card.withSetup("git update-index --assume-unchanged notes.txt; echo local > notes.txt").run("true")
	card.wantOwnWork()
}

func TestTheCheckDoesNotSeeWhatWasNotCommitted(t *testing.T) {
	card := newRepository(t).newCard("t_1").withSetup("touch ready.log")
	card.job.Secrets = secret.NewSet("hunter2hunter2")
	card.prepare().sh("echo hunter2hunter2 > key; touch a")

	failed := card.runCheck("test -e key")
	wantEqual(t, "whether it passed", failed.Passed, false)
	wantEqual(t, "the proof", failed.Proof, "")
	wantText(t, failed.Output, `"key" (holds a secret)`)

	passed := card.runCheck("test -e a -a -e ready.log")
	wantEqual(t, "the proof", passed.Proof, "check:"+card.git("rev-parse", "HEAD^{tree}"))
	card.sh("test -e key -a ! -e " + card.job.Throwaway)
}
