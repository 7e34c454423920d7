package worktree_test

import (
	"testing"

	"andon/internal/task"
)

// choose keeps one side in all of the card's conflicts.
func (k *testCard) choose(side task.Side) *testCard {
	for i := range k.job.Conflicts {
		k.job.Conflicts[i].Keep = side
	}
	return k
}

func TestAHeadingsUnderlineIsNotTakenForADivider(t *testing.T) {
	const onCard, onMain = "License\n=======\nMIT\nFeatures\n========\nfew\n", "Usage\n=====\nRun it\n"
	for side, want := range map[task.Side]string{task.CardSide: onCard, task.BaseSide: onMain} {
		repo, card := newConflict(t, "printf '"+onCard+"' >> notes.txt", "printf '"+onMain+"' >> notes.txt")
		repo.git("config", "merge.conflictStyle", "diff3")
		card.job.MarkConflicts = false
		conflict := card.conflict().Conflicts[0]
		wantEqual(t, "the sides", []string{conflict.CardLines, conflict.BaseLines}, []string{onCard, onMain})

		card.job.MarkConflicts = true
		card.conflict()
		wantEqual(t, "the text", card.choose(side).prepare().sh("cat notes.txt")+"\n", twoHunks+want)
	}
}

func TestAChoiceResolvesTheConflictsOfThreeParents(t *testing.T) {
	const shared = "1\n2\n3\n4\n5\n"
	for name, lines := range map[string][3]string{
		"one inside the other": {"a\n", "b\n", "c\n"},
		"one across the other": {"a\n", "b\n" + shared, shared + "c\n"},
	} {
		for side, want := range map[task.Side]string{task.CardSide: lines[0], task.BaseSide: lines[2]} {
			t.Run(name+", keeping the "+string(side), func(t *testing.T) {
				repo := newRepository(t)
				var parents []*testCard
				for i, id := range []task.ID{"t_a", "t_b", "t_c"} {
					parents = append(parents, repo.newCard(id))
					parents[i].run("printf '" + lines[i] + "' >> notes.txt")
				}
				child := repo.newCard("t_1").after(parents...)
				child.conflict()
				wantEqual(t, "the text", child.choose(side).prepare().sh("tail -n +4 notes.txt")+"\n", want)
			})
		}
	}
}

func TestAChoiceReadsTheMarkersThatAreOnABranch(t *testing.T) {
	const opens, closes = "<<<<<<< andon t_1: one\n", ">>>>>>> andon t_1: other\n"
	for name, c := range map[string]struct{ text, card, base string }{
		"nested, and of one length": {
			opens + opens + "a\n=======\nb\n" + closes + "=======\nc\n" + closes + "end\n", "a\nend", "c\nend",
		},
		"with the ancestor's lines": {opens + "a\n||||||| 1a2b3c\nold\n=======\nb\n" + closes, "a", "b"},
	} {
		for side, want := range map[task.Side]string{task.CardSide: c.card, task.BaseSide: c.base} {
			_, card := newConflict(t, "echo card > notes.txt", "echo main > notes.txt")
			card.conflict()
			card.run("printf '" + c.text + "' > notes.txt")
			wantEqual(t, name, card.choose(side).prepare().sh("cat notes.txt"), want)
		}
	}
}

func TestAChoiceLeavesAConflictWhoseEndIsUnknown(t *testing.T) {
	_, card := newConflict(t, replaceInNotes("top", "card"), replaceInNotes("top", "main"))
	card.conflict()
	before := card.run("grep -v '>>>' notes.txt > edited; mv edited notes.txt").Changes.Commit

	wantEqual(t, "the conflict", card.choose(task.CardSide).conflict().Conflicts[0].Path, "notes.txt")
	wantEqual(t, "the commit", card.head(), before)
}
