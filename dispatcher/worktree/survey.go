package worktree

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"andon/internal/task"
)

// Survey compares the worktree with a commit, new and uncommitted files included, and writes the diff.
// It works on an index of its own, in a scratch folder, so that it stages nothing.
func (t Tree) Survey(ctx context.Context, base, scratch string, diff io.Writer) (c task.Changes, err error) {
	c = task.Changes{Worktree: t.Path, Base: base}
	var headErr, dirtyErr error
	c.Commit, headErr = t.Head(ctx)
	c.Uncommitted, dirtyErr = t.Dirty(ctx)
	if err := cmp.Or(headErr, dirtyErr); err != nil {
		return c, err
	}

	index := filepath.Join(scratch, "index")
	defer os.Remove(index)
	own := t.pinned("GIT_INDEX_FILE=" + index)
	if err := own.git(ctx, t.Path, nil, "read-tree", "HEAD"); err != nil {
		return c, err
	}
	// One entry that git cannot add, such as an empty repository, must not hide the rest.
	_ = own.git(ctx, t.Path, nil, "add", "--intent-to-add", "--ignore-errors", ".")

	compare := []string{"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/", base}
	stat, err := own.ask(ctx, t.Path, append(slices.Clone(compare), "--shortstat", "--")...)
	if err != nil {
		return c, err
	}
	c.Files, c.Insertions, c.Deletions = figure(stat, "file"), figure(stat, "insertion"), figure(stat, "deletion")
	return c, own.git(ctx, t.Path, diff, append(compare, "--")...)
}

// figure reads one number from "2 files changed, 3 insertions(+)".
func figure(stat, noun string) int {
	before, _, found := strings.Cut(stat, " "+noun)
	if !found {
		return 0
	}
	n, _ := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:])
	return n
}
