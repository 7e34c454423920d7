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
