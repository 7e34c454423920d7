package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// editTree returns a tree with some entries replaced or removed, in order.
func (r runner) editTree(ctx context.Context, tree string, edits []entry) (string, error) {
	if len(edits) == 0 {
		return tree, nil
	}
	dir, err := os.MkdirTemp("", "andon-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	r = r.with("GIT_INDEX_FILE="+filepath.Join(dir, "index")).
		set("core.sparseCheckout", "false").set("core.splitIndex", "false")
	if err := r.run(ctx, "read-tree", tree); err != nil {
		return "", err
	}
	if err := r.setEntries(ctx, edits); err != nil {
		return "", err
	}
	return r.output(ctx, "write-tree")
}

// blob returns a file's content as git stores it.
func (r runner) blob(ctx context.Context, revision string) (string, error) {
	var content strings.Builder
	err := r.stream(ctx, &content, "cat-file", "blob", revision)
	return content.String(), err
}

func (r runner) writeBlob(ctx context.Context, content string) (string, error) {
	return r.reading(strings.NewReader(content)).output(ctx, "hash-object", "-w", "--no-filters", "--stdin")
}

func (r runner) commit(ctx context.Context, tree, message string, parents []string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.reading(strings.NewReader(strings.TrimSpace(message)+"\n")).output(ctx, args...)
}

// differences returns the version in one commit of each path that differs in another.
func (r runner) differences(ctx context.Context, from, to string) ([]entry, error) {
	fields, err := r.fields(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for i := 0; i+1 < len(fields); i += 2 {
		f := strings.Fields(fields[i])
		entries = append(entries, entry{f[1], f[3], fields[i+1]})
	}
	return entries, nil
}
