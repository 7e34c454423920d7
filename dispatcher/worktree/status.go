package worktree

import (
	"context"
	"path/filepath"
	"strings"
)

// The modes of an entry in git's index, besides those of regular files.
const (
	absentMode    = "000000"
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// entry is one version of a path.
type entry struct {
	mode, id, path string
}

func (e entry) isRegular() bool {
	return strings.HasPrefix(e.mode, "100")
}

func (e entry) isSubmodule() bool {
	return e.mode == submoduleMode
}

// change is a path in which a worktree or its index differs from HEAD.
type change struct {
	// entry is the version in HEAD. For an untracked path it has only the path, which ends in a slash if that is
	// a nested repository.
	entry
	// staged and unstaged are git's status letters, or '.' for no change.
	staged, unstaged byte
	untracked        bool
	unmerged         bool
	// modeNow is the mode of what is in the worktree. It is empty for an untracked path.
	modeNow string
}

// isNew reports whether HEAD lacks the path.
func (c change) isNew() bool {
	return c.untracked || c.mode == absentMode
}

// isRepository reports whether the path is an untracked repository of its own.
func (c change) isRepository() bool {
	return strings.HasSuffix(c.path, "/")
}

// isOnlyConverted reports whether a file still has the very bytes that are in HEAD. Git calls it modified if it was
// committed before a filter or a rule for line endings applied to it, but no worker has changed it.
func (c change) isOnlyConverted(worktree string) bool {
	return c.staged == '.' && c.mode == c.modeNow && blobID(filepath.Join(worktree, c.path), len(c.id)) == c.id
}

// refreshIndex lets status update the index, which saves every later command from reading the same files again.
const refreshIndex = "GIT_OPTIONAL_LOCKS=1"

// status lists the changes. It never enters a submodule, where git would run that repository's filters.
func (r runner) status(ctx context.Context) ([]change, error) {
	lines, err := r.fields(ctx,
		"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	var changes []change
	for _, line := range lines {
		switch {
		case strings.HasPrefix(line, "? "):
			changes = append(changes, change{entry: entry{path: line[2:]}, staged: '.', unstaged: '?', untracked: true})
		case strings.HasPrefix(line, "1 "):
			f := strings.SplitN(line, " ", 9)
			changed := change{entry: entry{f[3], f[6], f[8]}, staged: f[1][0], unstaged: f[1][1], modeNow: f[5]}
			if !changed.isOnlyConverted(r.dir) {
				changes = append(changes, changed)
			}
		case strings.HasPrefix(line, "u "):
			f := strings.SplitN(line, " ", 11)
			changes = append(changes,
				change{entry: entry{f[4], f[8], f[10]}, staged: 'U', unstaged: 'U', unmerged: true, modeNow: f[6]})
		}
	}
	return changes, nil
}
