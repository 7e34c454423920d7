package worktree_test

import "testing"

const generateMany = "mkdir gen; (cd gen; seq 120 | xargs touch)"

func TestAnOldFileThatAWorkerPutsAmongByproductsIsNotOne(t *testing.T) {
	const age = "touch -t 200001010000 notes.txt; "
	card := newRepository(t).newCard("t_1").withSetup(generateMany)
	wantEqual(t, "the warning", card.run(age+"git mv notes.txt gen").Warning, "")
	card.wantOwnWork("A gen/notes.txt", "D notes.txt")

	card = newRepository(t).newCard("t_1").withSetup(generateMany)
	wantText(t, card.run(age+"cp -p notes.txt gen; cp -p notes.txt gen/7").Warning, `"gen/notes.txt"`, `"gen/7"`)
	card.wantOwnWork()
}

func TestAByproductThatAWorkerStagesIsNamed(t *testing.T) {
	card := newRepository(t).newCard("t_1").withSetup("echo lock > pkg.lock; touch other; " + generateMany)
	card.prepare().sh("git add pkg.lock gen")
	card.runCheck("true")
	wantEqual(t, "the warning", card.finish().Warning,
		"staged, but written by the setup or the check, and so kept only if the worker commits them itself: "+
			`"gen/", "pkg.lock"`)
	wantEqual(t, "whether work is left out", card.job.Previous.Uncommitted, true)
	card.wantOwnWork()

	wantEqual(t, "the warning", card.run("git add pkg.lock gen; git commit -m generated").Warning, "")
	card.git("cat-file", "-e", card.job.Branch+":pkg.lock")
}
