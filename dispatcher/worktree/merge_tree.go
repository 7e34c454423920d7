package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// clash is a path that git could not merge.
type clash struct {
	path string
	// written lists the paths at which the merged tree has its versions. Git moves a file aside, to PATH~COMMIT,
	// if a folder or a link is in its way.
	written []string
	// A version has no mode if that side lacks the file.
	ancestor, ours, theirs entry
	// nested is true if this merge has left markers inside a version.
	nested bool
}

// versions identifies the two sides.
func (c clash) versions() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.ours.mode+c.ours.id+" "+c.theirs.mode+c.theirs.id)))
}

const directoryRenames = "merge.directoryRenames"

// merger returns a runner for merging. Git takes attributes such as merge=union from the files of a checkout, but the
// worktree's own git folder is not used, so a worker may be running there.
func (g Git) merger(repository, worktree string) runner {
	git := g.in(repository).set("merge.conflictStyle", "merge")
	// A new file follows its renamed folder as an edit follows its renamed file.
	git = git.set(directoryRenames, "true")
	if !isFolder(worktree) {
		worktree = ownersCheckout(repository)
	}
	git.dir = worktree
	return git.with("GIT_WORK_TREE=" + worktree)
}

// mergeTrees merges two commits without touching any file or ref. The tree has markers where text conflicts.
func (r runner) mergeTrees(ctx context.Context, ours, theirs string, options ...string) (string, []clash, error) {
	fields, err := r.fields(ctx, slices.Concat([]string{"merge-tree", "--write-tree", "-z"}, options,
		[]string{ours, theirs})...)
	// Git also exits with 1 for a bad revision, and then prints no tree.
	if err != nil && (exitCode(err) != 1 || len(fields) == 0) {
		return "", nil, err
	}
	if err == nil {
		return fields[0], nil, nil
	}
	var clashes []clash
	byPath := map[string]int{}
	lines, messages := fields[1:], []string(nil)
	if end := slices.Index(lines, ""); end >= 0 {
		lines, messages = lines[:end], lines[end+1:]
	}
	for _, line := range lines {
		version := parseEntry(line)
		path := strings.TrimSuffix(strings.TrimSuffix(version.path, "~"+ours), "~"+theirs)
		if _, known := byPath[path]; !known {
			byPath[path] = len(clashes)
			clashes = append(clashes, clash{path: path})
		}
		c := &clashes[byPath[path]]
		c.written = append(c.written, version.path)
		sides := map[byte]*entry{'1': &c.ancestor, '2': &c.ours, '3': &c.theirs}
		*sides[line[strings.IndexByte(line, '\t')-1]] = version
	}
	if len(clashes) == 0 {
		// When a folder was split in two, the conflict is in no file. Only a message names the folder.
		clashes = []clash{{path: folderInConflict(messages)}}
	}
	return fields[0], clashes, nil
}

// folderInConflict returns the last path of the first conflict, among messages that each have a count, that many
// paths, a type and a text.
func folderInConflict(messages []string) string {
	if at := slices.IndexFunc(messages, func(s string) bool { return strings.HasPrefix(s, "CONFLICT") }); at > 0 {
		return messages[at-1]
	}
	return "."
}

// maxConflictsCounted is the highest exit code with which `git merge-file` counts conflicts. Any above it is a failure.
const maxConflictsCounted = 127

// mergeTexts merges two versions of a text. A conflict is an error, unless an option says which side wins.
func (r runner) mergeTexts(ctx context.Context, ours, ancestor, theirs string, options ...string) (string, error) {
	dir, err := os.MkdirTemp("", "andon-merge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	args := append([]string{"merge-file", "--stdout"}, options...)
	for i, content := range []string{ours, ancestor, theirs} {
		file := filepath.Join(dir, fmt.Sprint(i))
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			return "", err
		}
		args = append(args, file)
	}
	var merged strings.Builder
	err = r.stream(ctx, &merged, args...)
	return merged.String(), err
}
