package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/task"
)

// oldestVersion is the first git that can merge without touching any file.
const oldestVersion = "2.38"

// Locate finds the repository that a workspace's path is in. It may be bare, or one of a repository's worktrees.
func (g Git) Locate(ctx context.Context, source string) (task.Location, error) {
	if _, err := g.CheckVersion(ctx); err != nil {
		return task.Location{}, err
	}
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		return task.Location{}, fmt.Errorf("the workspace %s is not an existing folder: name a git repository", source)
	}
	out, err := g.at(source).output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--show-prefix")
	if strings.Contains(stderrOf(err), "not a git repository") {
		return task.Location{}, fmt.Errorf(
			"the workspace %s is not a git repository: name one, or use dir: for a plain folder", source)
	}
	if err != nil {
		return task.Location{}, fmt.Errorf("git cannot read the workspace %s: %w", source, err)
	}
	common, prefix, _ := strings.Cut(out, "\n")
	repository, err := filepath.EvalSymlinks(common)
	if err != nil {
		return task.Location{}, err
	}
	return task.Location{Repository: repository, Subfolder: strings.TrimSuffix(prefix, "/")}, nil
}

// CheckVersion returns git's version, or an error if that is too old.
func (g Git) CheckVersion(ctx context.Context) (string, error) {
	out, err := g.at("/").output(ctx, "version")
	if err != nil {
		return "", err
	}
	version := strings.TrimPrefix(out, "git version ")
	if slices.Compare(majorAndMinor(version), majorAndMinor(oldestVersion)) < 0 {
		return "", fmt.Errorf("git %s is too old for a worktree: install git %s or later", version, oldestVersion)
	}
	return version, nil
}

// majorAndMinor returns the first two numbers of a version, or zeros if it has none.
func majorAndMinor(version string) []int {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	return []int{major, minor}
}
