// Package config knows the data folder, and reads config.yaml from it.
package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"andon/internal/rundir"
	"andon/internal/task"
)

// Home is the data folder, as an absolute path.
type Home string

// FindHome returns the folder given, else ANDON_HOME, else ~/.andon.
func FindHome(given string) (Home, error) {
	dir := cmp.Or(given, os.Getenv("ANDON_HOME"))
	if dir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w: name a data folder with --home or ANDON_HOME", err)
		}
		dir = filepath.Join(user, ".andon")
	}
	dir, err := filepath.Abs(dir)
	return Home(dir), err
}

func (h Home) path(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// ConfigFile is the path of config.yaml.
func (h Home) ConfigFile() string { return h.path("config.yaml") }

// Database is the path of the SQLite file.
func (h Home) Database() string { return h.path("andon.db") }

// Backups is the folder of the automatic backups.
func (h Home) Backups() string { return h.path("backups") }

// The folders that hold an entry for each card or run. Each entry's name starts with the card's id.
const (
	RunsFolder      = "runs"
	ScratchFolder   = "workspaces"
	WorktreesFolder = "worktrees"
)

// TokenFile holds the admin token. A folder that has one is in use.
func (h Home) TokenFile() string { return h.path("admin.token") }

// URLFile holds the address on which the server last listened.
func (h Home) URLFile() string { return h.path("server.url") }

// Binary is the server's copy of itself, for keepers and workers.
func (h Home) Binary() string { return h.path("bin", "andon") }

// HomeOfBinary is the folder whose [Home.Binary] has this path.
func HomeOfBinary(path string) Home { return Home(filepath.Dir(filepath.Dir(path))) }

// Scratch is a card's own workspace.
func (h Home) Scratch(id task.ID) string { return h.path(ScratchFolder, string(id)) }

// Worktree is a card's checkout of one branch of one repository. Editing either gives it another, and loses nothing.
func (h Home) Worktree(id task.ID, repository, branch string) string {
	return h.path(WorktreesFolder, fmt.Sprintf("%s-%.3x", id, sha256.Sum256([]byte(filepath.Clean(repository)+"\x00"+branch))))
}

// Runs is the folder that holds the folder of each run.
func (h Home) Runs() string { return h.path(RunsFolder) }

// RunDir is the folder of one run.
func (h Home) RunDir(run task.Run) rundir.Dir {
	return rundir.Dir(h.path(RunsFolder, fmt.Sprintf("%s-%d", run.TaskID, run.ID)))
}

// AdminToken reads the admin token.
func (h Home) AdminToken() (string, error) { return readLine(h.TokenFile()) }

// ServerURL reads the address on which the server last listened.
func (h Home) ServerURL() (string, error) { return readLine(h.URLFile()) }

func readLine(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.TrimSpace(string(data)), err
}

// DiskSpace says how many bytes of the folder's disk are free, and how many it has.
func (h Home) DiskSpace() (free, total uint64, err error) {
	var stat syscall.Statfs_t
	err = syscall.Statfs(string(h), &stat)
	return stat.Bavail * uint64(stat.Bsize), stat.Blocks * uint64(stat.Bsize), err
}
