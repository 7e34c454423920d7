package agent

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Launch says how to start an agent. Its prompt goes to stdin.
type Launch struct {
	Command []string
	Env     map[string]string
	// Files maps the path of each file that must be written first to its content, and Links that of each symbolic link
	// to its target. All of these paths are in [Options.Folder].
	Files, Links map[string]string
	// WarmUp is a command to run before the agent, if there is one. It only saves time, so it may fail.
	WarmUp []string

	folder string
}

// AddFile adds a file for [Launch.WriteFiles] to write.
func (l *Launch) AddFile(path, content string) {
	if l.Files == nil {
		l.Files = map[string]string{}
	}
	l.Files[path] = content
}

// WriteFiles writes the launch's files and links. It first removes whatever is in their way, and never follows a link
// out of their folder, because an agent may have changed that since an earlier start.
func (l Launch) WriteFiles() error {
	root, err := createRoot(l.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	paths := slices.AppendSeq(slices.Collect(maps.Keys(l.Files)), maps.Keys(l.Links))
	for _, path := range paths {
		top, _, _ := strings.Cut(l.relative(path), "/")
		if err := root.RemoveAll(top); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := l.write(root, path); err != nil {
			return err
		}
	}
	return nil
}

func (l Launch) write(root *os.Root, path string) error {
	name := l.relative(path)
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if target, isLink := l.Links[path]; isLink {
		return root.Symlink(target, name)
	}
	return root.WriteFile(name, []byte(l.Files[path]), 0o600)
}

func (l Launch) relative(path string) string {
	return strings.TrimPrefix(path, filepath.Clean(l.folder)+"/")
}
