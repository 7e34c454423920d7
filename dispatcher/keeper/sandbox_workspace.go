package keeper

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"andon/dispatcher/agent"
	"andon/internal/proc"
	"andon/internal/realpath"
	"andon/internal/task"
)

// addWorkspace makes the folder in which a command runs writable, except for what would later run outside the sandbox.
func (v *view) addWorkspace(k *keeper, dir string, isWorker bool) error {
	if job := k.spec.Git; job != nil {
		v.addWorktree(k, *job, dir, isWorker)
		return nil
	}
	v.root = dir
	isRoot := func(path string) bool { return realpath.Of(path) == realpath.Of(dir) }
	if v.home.IsPrivate(dir) || isRoot("/") || slices.ContainsFunc(v.Hidden, isRoot) {
		return fmt.Errorf("the workspace %s cannot be writable in the sandbox: choose another folder", dir)
	}
	v.layout.Writable = append(v.layout.Writable, dir)
	if !v.InPersonsFolder {
		return nil
	}
	v.layout.Protected = append(v.layout.Protected, k.sandbox.findGitFolders(dir, v.Hidden)...)
	for _, name := range agent.WorkspaceSettings {
		v.layout.Protected = append(v.layout.Protected, filepath.Join(dir, name))
	}
	// The folder may be part of a checkout.
	v.layout.Needed = append(v.layout.Needed, filepath.Dir(dir))
	if v.hasHome() {
		return v.protectHome()
	}
	return nil
}

// addWorktree makes all of a worktree writable, even for a card in a subfolder, because Andon commits all of it.
// The subfolder itself is never mounted, since a worker can replace it with a link.
func (v *view) addWorktree(k *keeper, job task.GitJob, dir string, isWorker bool) {
	v.root = job.Worktree
	if realpath.Within(job.Throwaway, dir) {
		v.root = job.Throwaway
	}
	if isWorker && job.Stage == task.StageReview {
		v.layout.ReadOnly = append(v.layout.ReadOnly, v.root)
	} else {
		v.layout.Writable = append(v.layout.Writable, v.root)
	}
	v.need(job.Repository)
	v.layout.Protected = append(v.layout.Protected, job.Repository, filepath.Join(v.root, ".git"))
	if _, err := os.Stat(filepath.Join(v.root, ".gitmodules")); err == nil {
		for _, path := range k.sandbox.findGitFolders(v.root, nil) {
			// A folder is a repository of the worker's own, which it must be able to remove.
			if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
				v.layout.Protected = append(v.layout.Protected, path)
			}
		}
	}
	// Git LFS stores a changed file even to compare it.
	v.layout.Private = append(v.layout.Private, filepath.Join(job.Repository, "lfs"))
}

// hasHome reports whether the workspace is or contains the user's home folder.
func (v *view) hasHome() bool {
	home := proc.Getenv(v.env, "HOME")
	return filepath.IsAbs(home) && realpath.Contains(v.root, home)
}

// protectHome protects the settings in a home folder that is part of the workspace, many of which name programs.
func (v *view) protectHome() error {
	home := proc.Getenv(v.env, "HOME")
	// What does not exist cannot be protected, and an agent would obey the settings that a worker created here.
	for _, name := range []string{".claude", ".codex", ".gemini", ".config"} {
		if err := os.MkdirAll(filepath.Join(home, name), 0o700); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(home)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			v.layout.Protected = append(v.layout.Protected, filepath.Join(home, entry.Name()))
		}
	}
	return err
}

// findGitFolders returns each .git below a folder, and each bare repository that has the usual name.
func (c *confinement) findGitFolders(root string, skipped []string) []string {
	if found, known := c.gitFolders[root]; known {
		return found
	}
	var found []string
	// The walk has no error of its own, and the worker cannot enter a folder that the keeper cannot.
	_ = filepath.WalkDir(realpath.Of(root), func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		isGit := entry.Name() == ".git" || entry.IsDir() && strings.HasSuffix(entry.Name(), ".git")
		if isGit {
			found = append(found, path)
		}
		if entry.IsDir() && (isGit || slices.Contains(skipped, path)) {
			return fs.SkipDir
		}
		return nil
	})
	c.gitFolders[root] = found
	return found
}
