package rundir

import (
	"fmt"
	"os"
	"slices"

	"andon/internal/realpath"
	"andon/internal/task"
)

// Sandbox is what a keeper needs to confine a run.
type Sandbox struct {
	// SandboxSettings are the profile's, except that Hidden also has the data folder and the usual stores of keys.
	task.SandboxSettings
	// DataFolder is hidden, except for the parts that the run needs.
	DataFolder string
	// Bubblewrap is the path of that program on the server's PATH. It is empty if there is none.
	Bubblewrap string
	// Programs are the files that the profile's commands run, which a worker must be able to read and not to change.
	Programs []string
	// Arguments are the other paths that those commands name.
	Arguments []string
	// Inputs is the folder of the card's attachments, and Cache the one for what its builds download and compile.
	Inputs, Cache string
	// InPersonsFolder is true for a dir: workspace, in which a person may later run git or an agent.
	InPersonsFolder bool
}

// URLCopy is the path of the file in which a confined worker finds the server's address.
func (d Dir) URLCopy() string { return d.path("server.url") }

// CreateMountedFiles creates the files that a sandbox mounts from the run's folder, in which it cannot create any.
func (d Dir) CreateMountedFiles() error {
	for _, path := range []string{d.WaitLock(), d.URLCopy()} {
		_ = os.Chmod(path, 0o600) // An earlier command may have changed the mode, if the file exists.
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Hides reports whether a file that the server has opened for a worker is one that the worker itself may not read.
// That is so if the workspace contains a hidden path, or has been replaced by a link. The system is asked for the
// file's path, because the worker can change a link at any moment.
func (s Spec) Hides(file *os.File) bool {
	if s.Sandbox == nil {
		return false
	}
	path, err := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", file.Fd()))
	root := s.Workspace
	if s.Git != nil && s.Git.Stage == task.StageReview {
		root = s.Git.Throwaway
	} else if s.Git != nil {
		root = s.Git.Worktree
	}
	if err != nil || !realpath.Within(realpath.Of(root), path) {
		return true
	}
	return slices.ContainsFunc(s.Sandbox.Hidden, func(hidden string) bool {
		return realpath.Contains(root, hidden) && realpath.Within(realpath.Of(hidden), path)
	})
}
