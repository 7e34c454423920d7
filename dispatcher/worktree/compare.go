package worktree

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"andon/internal/task"
)

// Compare writes the diff between a commit and the worktree, including uncommitted and untracked files, and returns its
// summary. It stages nothing, because it uses a temporary index in the scratch folder.
func (t Tree) Compare(ctx context.Context, base, scratch string, diff io.Writer) (task.WorktreeChanges, error) {
	commit, err := t.Head(ctx)
	if err != nil {
		return task.WorktreeChanges{}, err
	}
	dirty, err := t.Dirty(ctx)
	if err != nil {
		return task.WorktreeChanges{}, err
	}

	index := filepath.Join(scratch, "index")
	defer os.Remove(index)
	temp := t.pinned("GIT_INDEX_FILE=" + index)
	if err := temp.git(ctx, t.Path, nil, "read-tree", "HEAD"); err != nil {
		return task.WorktreeChanges{}, err
	}
	// One entry that git cannot add, such as an empty repository, must not hide the rest.
	_ = temp.git(ctx, t.Path, nil, "add", "--intent-to-add", "--ignore-errors", ".")

	// These flags override the user's settings, so that the diff always has the same format.
	diffArgs := []string{
		"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames",
		"--src-prefix=a/", "--dst-prefix=b/", base,
	}
	stat, err := temp.output(ctx, t.Path, append(slices.Clone(diffArgs), "--shortstat", "--")...)
	if err != nil {
		return task.WorktreeChanges{}, err
	}
	if err := temp.git(ctx, t.Path, diff, append(diffArgs, "--")...); err != nil {
		return task.WorktreeChanges{}, err
	}
	return task.WorktreeChanges{
		Worktree:    t.Path,
		Base:        base,
		Commit:      commit,
		Files:       statCount(stat, "file"),
		Insertions:  statCount(stat, "insertion"),
		Deletions:   statCount(stat, "deletion"),
		Uncommitted: dirty,
	}, nil
}

// statCount returns the number before a noun in a line such as "2 files changed, 3 insertions(+)", or else 0.
func statCount(stat, noun string) int {
	before, _, found := strings.Cut(stat, " "+noun)
	if !found {
		return 0
	}
	n, _ := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:])
	return n
}
