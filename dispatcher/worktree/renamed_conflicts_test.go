package worktree_test

import (
	"testing"

	"andon/internal/task"
)

func TestAChoiceKeepsOneSidesLinesInARenamedFile(t *testing.T) {
	onCard, onMain := replaceInNotes("top", "TOP", "middle", "card"), replaceInNotes("bottom", "END", "middle", "main")
	const cards, mains = "TOP\ncard\nEND", "TOP\nmain\nEND"
	for name, c := range map[string]struct{ onCard, onMain, card, base string }{
		"two new names":   {onCard + "; mv notes.txt x1", onMain + "; mv notes.txt x2", cards, mains},
		"the base's name": {onCard + "; mv notes.txt x", onMain + "; echo other > x", cards, "other"},
		"the card's name": {onCard + "; echo other > x", onMain + "; mv notes.txt x", "other", mains},
		"under a long line": {
			replaceInNotes("middle", "Features\n========\ncard") + "; mv notes.txt x1", onMain + "; mv notes.txt x2",
			"top\nFeatures\n========\ncard\nbottom", "top\nmain\nEND",
		},
	} {
		for side, want := range map[task.Side]string{task.CardSide: c.card, task.BaseSide: c.base} {
			t.Run(name+", keeping the "+string(side), func(t *testing.T) {
				repo, card := newConflict(t, c.onCard, c.onMain)
				card.job.MarkConflicts = false
				card.conflict()
				repo.commit("unrelated", "") // The choice must outlast this.
				wantEqual(t, "the words", card.choose(side).prepare().sh("grep -hv '^[0-9]' x*"), want)
			})
		}
	}
}

func TestAWorkerSeesBothConflictsOfAFileRenamedOntoAnother(t *testing.T) {
	_, card := newConflict(t, replaceInNotes("middle", "card")+"; mv notes.txt x",
		replaceInNotes("middle", "main")+"; echo other > x")
	card.conflict()
	wantEqual(t, "the markers", card.sh("grep -c '^[<>]* andon t_1' x"), "4")
	wantEqual(t, "the words", card.choose(task.CardSide).prepare().sh("grep -v '^[0-9]' x"), "top\ncard\nbottom")
}
