package agent

import (
	"io/fs"
	"path/filepath"
	"slices"

	"andon/internal/fault"
	"andon/internal/realpath"
	"andon/internal/task"
)

// CheckWorkspace returns the workspace's path without symbolic links, which is how an agent knows it.
// For an agent with no shell, it refuses a workspace whose instructions link to a file outside it,
// because the agent would send that file to its model.
func CheckWorkspace(settings task.AgentSettings, workspace string) (string, error) {
	root, err := filepath.EvalSymlinks(workspace)
	if err != nil {
		return "", err
	}
	names := adapters[settings.Agent].instructions
	if settings.AllowShell || len(names) == 0 {
		return root, nil
	}
	check := func(path string) error {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil //nolint:nilerr // The agent cannot read such a file either.
		}
		if realpath.Within(root, target) {
			return nil
		}
		return fault.New(fault.Invalid,
			"%s links outside the workspace, where an agent with no shell may not read: replace it with a copy", path)
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Type()&fs.ModeSymlink == 0 {
			return nil
		}
		switch {
		case slices.Contains(names, entry.Name()):
			return check(path)
		case entry.Name() == ".claude": // Claude Code looks for its instructions in this folder too.
			return check(filepath.Join(path, names[0]))
		default:
			return nil
		}
	})
	return root, err
}
