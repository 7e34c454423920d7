package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// indexed is an entry of the index.
type indexed struct {
	entry
	// hidden is true if the entry is marked skip-worktree or assume-unchanged, so that status does not look at it.
	hidden bool
}

func (r runner) index(ctx context.Context) ([]indexed, error) {
	lines, err := r.fields(ctx, "ls-files", "--stage", "-v", "-z")
	if err != nil {
		return nil, err
	}
	entries := make([]indexed, len(lines))
	for i, line := range lines {
		entries[i] = indexed{entry: parseEntry(line[2:]), hidden: line[0] == 'S' || line[0] >= 'a'}
	}
	return entries, nil
}

// hiddenFiles returns the hidden entries that have a file, and reports whether any has none, as in a sparse checkout.
func (w linkedTree) hiddenFiles(index []indexed) (present []string, anyAbsent bool) {
	for _, file := range index {
		if file.hidden && exists(filepath.Join(w.path, file.path)) {
			present = append(present, file.path)
		} else if file.hidden {
			anyAbsent = true
		}
	}
	return present, anyAbsent
}

// parseEntry reads "MODE ID STAGE\tPATH".
func parseEntry(line string) entry {
	info, path, _ := strings.Cut(line, "\t")
	mode, rest, _ := strings.Cut(info, " ")
	id, _, _ := strings.Cut(rest, " ")
	return entry{mode, id, path}
}

// updateIndex runs `git update-index` with an option on some paths.
func (r runner) updateIndex(ctx context.Context, paths []string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	args := append(append([]string{"update-index"}, options...), "-z", "--stdin")
	return r.reading(nulSeparated(paths)).run(ctx, args...)
}

// unhide clears the marks that hide some paths from status. Git takes only one of these options at a time.
func (r runner) unhide(ctx context.Context, paths []string) error {
	if err := r.updateIndex(ctx, paths, "--no-skip-worktree"); err != nil {
		return err
	}
	return r.updateIndex(ctx, paths, "--no-assume-unchanged")
}

// setEntries writes entries to the index in order, and removes those that have the absent mode.
func (r runner) setEntries(ctx context.Context, entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	var lines []string
	for _, e := range entries {
		lines = append(lines, fmt.Sprintf("%s %s\t%s", e.mode, e.id, e.path))
	}
	return r.reading(nulSeparated(lines)).run(ctx, "update-index", "-z", "--index-info")
}
