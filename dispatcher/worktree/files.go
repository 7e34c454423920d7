package worktree

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isFolder and isFile are false for a symbolic link.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// hasEntries reports whether a path is a folder that is not known to be empty.
func hasEntries(path string) bool {
	if !isFolder(path) {
		return false
	}
	dir, err := os.Open(path)
	if err != nil {
		return true
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return !errors.Is(err, io.EOF)
}

// contentOf returns what a regular file holds, or "". Reading anything else that a worker left could block for ever.
func contentOf(path string) string {
	if !isFile(path) {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
}

func hasContent(path, content string) bool {
	return contentOf(path) == content
}

// ensureFile makes a path a regular file with the given content, without writing through a link.
func ensureFile(path, content string) error {
	if hasContent(path, content) {
		return nil
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}

// realPath resolves the links that lead to a path, as git does when it records one. The path need not exist.
func realPath(path string) string {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return path
	}
	return filepath.Join(dir, filepath.Base(path))
}

// nulSeparated returns paths as git reads them with -z.
func nulSeparated(paths []string) io.Reader {
	var list strings.Builder
	for _, path := range paths {
		list.WriteString(path + "\x00")
	}
	return strings.NewReader(list.String())
}
