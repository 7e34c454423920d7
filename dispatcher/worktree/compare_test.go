package worktree_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"andon/internal/task"
)

// compare returns the worktree's changes since base, and their diff.
func (c checkout) compare(base string) (task.WorktreeChanges, string) {
	c.t.Helper()
	scratch := c.t.TempDir()
	var diff strings.Builder
	changes, err := c.Compare(c.t.Context(), base, scratch, &diff)
	check(c.t, err)
	left, err := os.ReadDir(scratch)
	check(c.t, err)
	wantEqual(c.t, "the number of temporary files left", len(left), 0)
	return changes, diff.String()
}

func TestCompareFindsNothingInAnUntouchedWorktree(t *testing.T) {
	tree := newRepository(t).open("card")
	base := tree.head()

	changes, diff := tree.compare(base)
	wantEqual(t, "the changes", changes, task.WorktreeChanges{Worktree: tree.Path, Base: base, Commit: base})
	wantEqual(t, "the diff", diff, "")
}

func TestCompareCountsCommittedUncommittedAndUntrackedFilesAndStagesNothing(t *testing.T) {
	tree := newRepository(t).open("card")
	base := tree.head()
	commit := tree.commit("committed.txt", "committed\n")
	tree.write("staged.txt", "staged\n")
	tree.git("add", "staged.txt")
	tree.write("notes.txt", "one\nedited\n")
	tree.write("untracked.txt", "untracked\nas well\n")
	tree.write("ignored.log", "ignored\n")

	changes, diff := tree.compare(base)
	wantEqual(t, "the changes", changes, task.WorktreeChanges{
		Worktree: tree.Path, Base: base, Commit: commit, Files: 4, Insertions: 5, Deletions: 2, Uncommitted: true,
	})
	for _, line := range []string{"+committed", "+staged", "-two", "+edited", "+++ b/untracked.txt", "+untracked"} {
		if !strings.Contains(diff, "\n"+line+"\n") {
			t.Errorf("the diff lacks %q:\n%s", line, diff)
		}
	}
	wantEqual(t, "the status", tree.git("status", "--short"), " M notes.txt\nA  staged.txt\n?? untracked.txt")
}

func TestCompareCountsARenameAsOneFileWithNoLines(t *testing.T) {
	tree := newRepository(t).open("card")
	base := tree.head()
	tree.git("config", "diff.renames", "false")
	tree.git("mv", "notes.txt", "moved.txt")
	tree.git("commit", "--message", "Move the notes")

	changes, _ := tree.compare(base)
	wantEqual(t, "the changes", changes,
		task.WorktreeChanges{Worktree: tree.Path, Base: base, Commit: tree.head(), Files: 1})
}

func TestCompareSkipsAnEmptyRepositoryInsideTheWorktree(t *testing.T) {
	tree := newRepository(t).open("card")
	tree.git("init", "empty")
	tree.write("new.txt", "new\n")

	if _, diff := tree.compare(tree.head()); !strings.Contains(diff, "\n+new\n") {
		t.Errorf("the diff lacks the new file:\n%s", diff)
	}
}

func TestCompareFailsOnAnUnknownBase(t *testing.T) {
	tree := newRepository(t).open("card")
	_, err := tree.Compare(t.Context(), "no-such-commit", t.TempDir(), io.Discard)
	wantError(t, err, "bad revision 'no-such-commit'")
}
