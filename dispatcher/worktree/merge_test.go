package worktree_test

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/task"
)

const twoHunks = "top\n1\n2\n3\n4\nmiddle\n5\n6\n7\n8\nbottom\n"

// newConflict returns a card that has run one script, while main has had another committed.
func newConflict(t *testing.T, onCard, onMain string) (checkout, *testCard) {
	t.Helper()
	repo := newRepository(t)
	repo.sh(`printf 'a\0' > picture; mkdir docs; seq 20 > docs/guide`)
	repo.commit("notes.txt", twoHunks)
	card := repo.newCard("t_1")
	card.run(onCard)
	repo.sh(onMain + "; git add -A; git commit -m main")
	return repo, card
}

func replaceInNotes(pairs ...string) string {
	return fmt.Sprintf("printf '%s' > notes.txt", strings.NewReplacer(pairs...).Replace(twoHunks))
}

func TestATextConflictIsCommittedWithMarkersForTheWorker(t *testing.T) {
	repo, card := newConflict(t, "echo card > notes.txt; echo '=======' > title.md", "echo main > notes.txt")

	result := card.conflict()
	wantEqual(t, "whether it is marked", result.Marked, true)
	wantEqual(t, "the conflicts", result.Conflicts, []task.Conflict{
		{Path: "notes.txt", With: "main", HasMarkers: true, Versions: result.Conflicts[0].Versions},
	})
	wantEqual(t, "the file", card.sh("cat notes.txt"),
		"<<<<<<< andon t_1: this card's version\ncard\n=======\nmain\n>>>>>>> andon t_1: the version from main")

	// A keeper that died before reporting the conflict leaves a card that knows nothing of it.
	card.job.Conflicts = nil
	wantEqual(t, "the conflict of the next run", card.conflict(), result)

	repo.commit("notes.txt", "main again\n")
	card.prepare()
	markers, err := card.job.Markers(t.Context())
	check(t, err)
	wantEqual(t, "the live markers", markers, []string{"notes.txt"})
	card.sh("mv notes.txt renamed.txt")
	wantEqual(t, "the check", card.runCheck("touch ran").Error, "conflict markers remain in renamed.txt")
	wantEqual(t, "whether the check ran", card.has("ran"), false)
	wantEqual(t, "the markers", card.finish().Markers, []string{"renamed.txt"})

	card.sh("rm renamed.txt; echo both > notes.txt")
	markers, err = card.job.Markers(t.Context())
	check(t, err)
	wantEqual(t, "the markers", append(markers, card.finish().Markers...), nil)
	card.wantOwnWork("M notes.txt", "A title.md")
}

func TestAChoiceTakesOnlyTheHunksThatConflict(t *testing.T) {
	for side, want := range map[task.Side]string{task.CardSide: "card", task.BaseSide: "main"} {
		_, card := newConflict(t, replaceInNotes("top", "TOP", "middle", "card"),
			replaceInNotes("bottom", "BOTTOM", "middle", "main")+"; chmod +x notes.txt")
		before := card.head()
		card.job.MarkConflicts = false
		wantEqual(t, "whether it is marked", card.conflict().Marked, false)
		wantEqual(t, "the commit", card.head(), before)

		card.job.Conflicts[0].Keep = side
		words := card.prepare().sh("test -x notes.txt; grep -i '[a-z]' notes.txt")
		wantEqual(t, "the words", words, "TOP\n"+want+"\nBOTTOM")
	}
}

func TestAConflictWithoutMarkersWaitsForAChoice(t *testing.T) {
	for name, c := range map[string]struct{ onCard, onMain, paths, test string }{
		"a binary file":       {`printf 'b\0' > picture`, `printf 'c\0' > picture`, "picture", "grep -q b picture"},
		"the card deleted it": {"rm notes.txt", "echo main > notes.txt", "notes.txt", "test ! -e notes.txt"},
		"the base deleted it": {"echo card > notes.txt", "rm notes.txt", "notes.txt", "test -e notes.txt"},
		"two new names":       {"mv notes.txt a", "mv notes.txt b", "a b notes.txt", "test -e a -a ! -e b"},
		"a file and a folder": {"echo card > x", "mkdir x; touch x/y", "x", "test -f x"},
		"a folder and a file": {"mkdir x; touch x/y", "echo main > x", "x", "test -f x/y"},
		"a link and a file":   {"ln -s notes.txt x", "echo main > x", "x", "test -L x"},
		"two links":           {"ln -s notes.txt x", "ln -s picture x", "x", "test $(readlink x) = notes.txt"},
		"a name that is no text": {
			`printf 'b\0' > "$(printf 'x\377')"`, `printf 'c\0' > "$(printf 'x\377')"`, "x\uFFFD", "grep -q b x*",
		},
	} {
		for _, side := range []task.Side{task.CardSide, task.BaseSide} {
			t.Run(name+", keeping the "+string(side), func(t *testing.T) {
				_, card := newConflict(t, c.onCard, c.onMain)
				before := card.head()
				var paths []string
				for i, conflict := range card.conflict().Conflicts {
					paths = append(paths, conflict.Path)
					wantEqual(t, "whether it has markers", conflict.HasMarkers, false)
					card.job.Conflicts[i].Keep = side
				}
				wantEqual(t, "the paths", strings.Join(paths, " "), c.paths)
				wantEqual(t, "the commit", card.head(), before)

				card.run("! ls | grep '~'")
				card.wantAtRest()
				if side == task.CardSide {
					card.sh(c.test)
				} else {
					card.wantOwnWork()
				}
			})
		}
	}
}

func TestAChoiceHoldsOnlyForTheVersionsThatItWasMadeFor(t *testing.T) {
	repo, card := newConflict(t, `printf 'b\0' > picture; rm notes.txt`, `printf 'c\0' > picture; echo x > notes.txt`)
	card.conflict()
	card.job.Conflicts[0].Keep, card.job.Conflicts[1].Keep = task.CardSide, task.CardSide
	repo.commit("picture", "d\x00")

	conflicts := card.conflict().Conflicts
	wantEqual(t, "the choices", []task.Side{conflicts[0].Keep, conflicts[1].Keep}, []task.Side{task.CardSide, ""})
}

func TestEveryParentIsMergedEvenIfTwoConflict(t *testing.T) {
	repo := newRepository(t)
	a, b, c := repo.newCard("t_a"), repo.newCard("t_b"), repo.newCard("t_c")
	a.run("echo a > notes.txt")
	b.run("echo b > notes.txt")
	c.run("touch c")
	child := repo.newCard("t_1").after(a, b, c)
	child.withSetup("if grep '<<<' notes.txt; then exit 1; fi; touch ready.log")

	wantEqual(t, "the other side", child.conflict().Conflicts[0].With, "t_b")
	child.prepare().sh("test -e c -a ! -e ready.log; echo ab > notes.txt")
	wantEqual(t, "whether the check passed", child.runCheck("test -e ready.log").Passed, true)
	child.finish()
	child.wantOwnWork("M notes.txt")
}

func TestTheRepositorysMergeAttributesApply(t *testing.T) {
	repo := newRepository(t)
	repo.commit(".gitattributes", "notes.txt merge=union\n")
	card := repo.newCard("t_1")
	card.run("echo card >> notes.txt")
	repo.commit("notes.txt", "one\ntwo\nthree\nmain\n")

	conflicts, err := card.job.MergePreview(t.Context(), *card.job.Previous, task.LandMerge, task.Forge{})
	check(t, err)
	wantEqual(t, "the preview", conflicts, nil)
	wantEqual(t, "the notes", card.prepare().sh("tail -2 notes.txt"), "card\nmain")
}

func TestAnApprovalSurvivesOnlyPlainMergesOfTheBase(t *testing.T) {
	for script, want := range map[string]bool{
		"true":                        true,
		"touch more":                  false,
		"git commit --amend -m again": true,
		"touch more; git add .; git commit --amend --no-edit": false,
		"git reset --hard main":                               false,
	} {
		repo, card := newConflict(t, `printf 'b\0' > picture`, `printf 'c\0' > picture`)
		card.job.Approved = card.head()
		card.conflict()
		card.job.Conflicts[0].Keep = task.CardSide
		card.run("true")
		card.job.Conflicts = nil
		repo.commit("other", "other\n")
		wantEqual(t, "whether it is as approved after "+script, card.run(script).Changes.AsApproved, want)
	}
}

func TestALandedCardStillShowsItsWork(t *testing.T) {
	repo, card := newConflict(t, "touch card", "touch main")
	card.prepare()
	repo.sh("touch before; git add .; git commit -m before; git merge --no-ff --no-edit andon/t_1")
	repo.commit("after", "after\n")
	card.job.Stage = task.StageLand
	card.finish()
	card.wantOwnWork("A card")
}
