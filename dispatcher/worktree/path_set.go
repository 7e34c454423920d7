package worktree

import (
	"path"
	"strings"
)

// pathSet holds paths in a worktree, with no slash at the end.
type pathSet map[string]bool

// covers reports whether the set has a path, or a folder above it.
func (s pathSet) covers(file string) bool {
	for file = path.Clean(file); len(s) > 0 && file != "."; file = path.Dir(file) {
		if s[file] {
			return true
		}
	}
	return false
}

// isWithin reports whether a path in a worktree is the same as another, or below it. Either may end in a slash.
func isWithin(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}
