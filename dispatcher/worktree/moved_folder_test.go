package worktree_test

import (
	"testing"

	"andon/internal/task"
)

func TestANewFileFollowsAFolderThatWasRenamedAndIsReviewedThere(t *testing.T) {
	const add, rename = "touch docs/new", "mv docs manual"
	for _, scripts := range [][2]string{{add, rename}, {rename, add}} {
		repo, card := newConflict(t, scripts[0], scripts[1])
		wantText(t, card.approve().landNothing(task.ReviewRequested).Reason, "a folder that was renamed")
		card.approve().land(task.Landed)
		wantEqual(t, "the files", repo.sh("test ! -e docs; ls manual"), "guide\nnew")
	}
}
