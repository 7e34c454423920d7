package worktree_test

import (
	"strings"
	"testing"

	"andon/internal/secret"
	"andon/internal/task"
)

func TestAConflictSaysWhatEachSideHas(t *testing.T) {
	_, card := newConflict(t,
		replaceInNotes("top", "card top", "bottom", "card bottom")+"; rm picture; seq 1000 9000 > docs/guide",
		replaceInNotes("top", "HUSH-token", "bottom\n", "")+`; printf 'c\0' > picture; echo main > docs/guide`)
	card.job.Secrets = secret.NewSet("HUSH-token")

	conflicts := card.conflict().Conflicts
	guide, notes, picture := conflicts[0], conflicts[1], conflicts[2]
	wantEqual(t, "the card's lines", notes.CardLines, "card top\n⋯\ncard bottom\n")
	wantEqual(t, "the base's lines", notes.BaseLines, "[masked]\n⋯\n")
	wantEqual(t, "whether a long side is cut", strings.HasSuffix(guide.CardLines, "…"), true)
	wantEqual(t, "the sides that lack a file", []task.Side{notes.Lacking, picture.Lacking}, []task.Side{"", "card"})
}
