// Package sandbox runs a program under bubblewrap, with a view of the file system that a [Layout] describes.
// It knows nothing of cards or runs.
package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"andon/internal/realpath"
)

// Layout says what a confined program sees. Whatever it does not name is read-only, except that /run is empty.
//
// Every path is absolute, and may be missing or lead through symbolic links. Their order does not matter:
// the deepest path decides for the files below it, and of two fields that name one path, the later one does.
type Layout struct {
	// Temporary folders start empty, and are discarded at the end.
	Temporary []string
	// Needed paths stay readable although they are in a temporary folder or in /run. Hidden ones stay hidden.
	Needed []string
	// Protected paths are read-only although they are in a writable folder. Hidden ones stay hidden.
	Protected []string
	Overlays  []Overlay
	// Writable and ReadOnly paths can be reached even inside a hidden folder.
	Writable, ReadOnly []string
	// Hidden folders and files look empty.
	Hidden []string
	// Private folders are hidden, but take writes, which are discarded at the end.
	Private []string
	// Binds are applied in their order, so one that is inside another comes after it.
	Binds []Bind
}

// Bind shows a file or a folder under another path, where it is writable.
type Bind struct {
	Source, Target string
}

// Overlay makes a folder writable without changing it. It needs bubblewrap 0.11 and Linux 5.11.
type Overlay struct {
	Path string
	// Changes receives what is written. Work is an empty folder on the same file system, for the kernel's use.
	Changes, Work string
}

// Args returns the options with which bubblewrap creates the sandbox.
func (l Layout) Args() ([]string, error) {
	mounts, err := l.mounts()
	if err != nil {
		return nil, err
	}
	return slices.Concat(isolationArgs(), mounts.args()), nil
}

// isolationArgs returns the options that every sandbox has. Without a capability, root cannot undo a mount either.
func isolationArgs() []string {
	args := []string{
		"--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
	}
	if os.Geteuid() != 0 {
		return args
	}
	// Root needs this capability to create a sandbox inside this one, as Codex does. It needs none to change
	// the kernel's settings, some of which name programs that the kernel runs.
	return append(args, "--cap-add", "CAP_SETFCAP",
		"--ro-bind", "/proc/sys", "/proc/sys", "--ro-bind-try", "/proc/sysrq-trigger", "/proc/sysrq-trigger")
}

// resolverFiles returns what name lookup needs. The folder is named too, because the file is replaced on a change.
func resolverFiles(settings string) []string {
	folder := filepath.Dir(realpath.Of(settings))
	if folder == runFolder {
		return []string{settings}
	}
	return []string{folder, settings}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
