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

// FindHome returns the given folder. If that is empty it uses ANDON_HOME, and then ~/.andon.
func FindHome(given string) (Home, error) {
	dir := cmp.Or(given, os.Getenv("ANDON_HOME"))
	if dir == "" {
		return defaultHome()
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return Home(dir), nil
}

func defaultHome() (Home, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: name a data folder with --home or ANDON_HOME", err)
	}
	return FindHome(filepath.Join(user, ".andon"))
}

// IsDefault reports whether a command finds this folder without --home or ANDON_HOME.
func (h Home) IsDefault() bool {
	home, err := defaultHome()
	return err == nil && h == home
}

func (h Home) path(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// ConfigFile is the path of config.yaml.
func (h Home) ConfigFile() string { return h.path("config.yaml") }

// ConfigLock is an empty file, which a process locks while it writes config.yaml.
func (h Home) ConfigLock() string { return h.path("config.lock") }

// SchemaFile is the path of the JSON Schema that the first line of a new config.yaml refers to.
func (h Home) SchemaFile() string { return h.path(SchemaName) }

// Database is the path of the SQLite file.
func (h Home) Database() string { return h.path("andon.db") }

// Backups is the folder of the automatic backups.
func (h Home) Backups() string { return h.path("backups") }

// These folders hold an entry for each card or run. Each entry's name starts with the card's id.
const (
	RunsFolder      = "runs"
	ScratchFolder   = "workspaces"
	WorktreesFolder = "worktrees"
	// ConversationsFolder has an entry for each stage of a card in which a coding agent has worked.
	ConversationsFolder = "conversations"
)

// TokenFile holds the admin token. If it exists, a server has used the folder before.
func (h Home) TokenFile() string { return h.path("admin.token") }

// URLFile holds the address on which the server last listened.
func (h Home) URLFile() string { return h.path("server.url") }

// Binary is the server's copy of itself, for keepers and workers.
func (h Home) Binary() string { return h.path("bin", "andon") }

// HomeOfBinary is the folder whose [Home.Binary] has this path.
func HomeOfBinary(path string) Home { return Home(filepath.Dir(filepath.Dir(path))) }

// Scratch is a card's own workspace.
func (h Home) Scratch(id task.ID) string { return h.path(ScratchFolder, string(id)) }

// Worktree is a card's checkout of one branch of one repository.
// If either setting is edited the card gets a new path, so the work in the old worktree is not lost.
func (h Home) Worktree(id task.ID, repository, branch string) string {
	hash := sha256.Sum256([]byte(filepath.Clean(repository) + "\x00" + branch))
	return h.path(WorktreesFolder, fmt.Sprintf("%s-%x", id, hash[:3]))
}

// WorktreeNamedLike is the worktree that had this path, wherever the data folder was at that time.
func (h Home) WorktreeNamedLike(path string) string {
	return h.path(WorktreesFolder, filepath.Base(path))
}

// Conversations is the folder that keeps the conversation of a run's agent, for the card's next run at that stage.
func (h Home) Conversations(run task.Run) string {
	return h.path(ConversationsFolder, fmt.Sprintf("%s-%s", run.TaskID, run.Stage))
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
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(data)), nil
}

// DiskSpace returns the free and total bytes of the disk that the folder is on.
func (h Home) DiskSpace() (free, total uint64, err error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(string(h), &stat); err != nil {
		return 0, 0, err
	}
	return stat.Bavail * uint64(stat.Bsize), stat.Blocks * uint64(stat.Bsize), nil
}

// WorkOf returns the stored diff of a card's work, as its latest run in a worktree left it.
func (h Home) WorkOf(history task.History) rundir.Patch {
	run, _ := history.LastChanges()
	return h.RunDir(run).AllChanges()
}
