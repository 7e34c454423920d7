// Package realpath compares paths by where they lead. Unlike [filepath.EvalSymlinks], it accepts missing files.
package realpath

import (
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is how many symbolic links Linux follows in one path.
const maxLinks = 40

// Link is a symbolic link.
type Link struct {
	Path, Target string
}

// Trace follows the links in an absolute path, as far as that exists. It returns the result, and the links on the way.
func Trace(path string) (result string, links []Link) {
	result = "/"
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		next := filepath.Join(result, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil || len(links) == maxLinks {
			result = next
			continue
		}
		links = append(links, Link{next, target})
		rest = append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			result = "/"
		}
	}
	return result, links
}

// Of returns an absolute path without its symbolic links.
func Of(path string) string {
	result, _ := Trace(path)
	return result
}

// Contains reports whether a path leads to a folder or into it.
func Contains(folder, path string) bool {
	return Within(Of(folder), Of(path))
}

// Within is like [Contains], but follows no links.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
