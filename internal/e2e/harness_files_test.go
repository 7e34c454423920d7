package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// path returns the absolute path of a file in the server's HOME. The helpers below take names relative to HOME too.
func (s *server) path(name string) string {
	return filepath.Join(s.dir, name)
}

// writeFile lets no other test start a process meanwhile. The child would hold the file open for writing until its
// exec, and a file that is a script would fail with "text file busy".
func (s *server) writeFile(name, content string) {
	s.t.Helper()
	noError(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	noError(s.t, os.WriteFile(s.path(name), []byte(content), 0o600))
}

func (s *server) readFile(name string) string {
	s.t.Helper()
	return string(must(os.ReadFile(s.path(name)))(s.t))
}

// touch creates an empty file in HOME, which lets a script that waits with [shellWaitFor] continue.
func (s *server) touch(name string) {
	s.t.Helper()
	s.writeFile(name, "")
}

// shellWaitFor returns shell code that waits until a file exists in HOME. More commands can be appended to it.
func shellWaitFor(name string) string {
	return fmt.Sprintf("while [ ! -e ~/%s ]; do sleep 0.02; done; ", name)
}

// waitForLine waits until a file in HOME ends with a newline, and returns its trimmed contents.
func (s *server) waitForLine(name string) string {
	s.t.Helper()
	var data []byte
	eventually(s.t, name+" is written", func() bool {
		data, _ = os.ReadFile(s.path(name))
		return bytes.HasSuffix(data, []byte("\n"))
	})
	return strings.TrimSpace(string(data))
}

// waitForPID waits until a script has written a process id to a file in HOME, and returns it.
func (s *server) waitForPID(name string) int {
	s.t.Helper()
	return must(strconv.Atoi(s.waitForLine(name)))(s.t)
}

// listFiles lists everything under the folders with its mode and size, so that a test can detect a change.
func listFiles(t *testing.T, folders ...string) string {
	var all strings.Builder
	for _, folder := range folders {
		noError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info := must(entry.Info())(t)
			fmt.Fprintln(&all, path, info.Mode(), info.Size())
			return nil
		}))
	}
	return all.String()
}

// walkLive visits everything under a folder that is in use, and skips what disappears meanwhile. A server goes on
// tidying a run's folder after the run has closed, and writes backups in the background.
func walkLive(root string, visit func(path string, entry fs.DirEntry) error) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = visit(path, entry)
		}
		if errors.Is(err, fs.ErrNotExist) && path != root {
			return nil
		}
		return err
	})
}

// filesWith lists the files under a folder that contain a text.
func filesWith(t testing.TB, root, text string) (paths []string) {
	t.Helper()
	noError(t, walkLive(root, func(path string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() {
			return nil
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(text)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// runShell runs a script in HOME and returns its output. The script must succeed.
func (s *server) runShell(script string) string {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Env = s.env
	cmd.Dir = s.dir
	return runCommand(s.t, cmd)
}

// git runs a git command in a folder under HOME, and returns its trimmed output.
func (s *server) git(folder string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = s.path(folder)
	cmd.Env = s.env
	return strings.TrimSpace(runCommand(s.t, cmd))
}

// createRepository creates a git repository with one commit in HOME, and returns the --workspace value for it.
func (s *server) createRepository(name string) string {
	s.t.Helper()
	s.writeFile(".gitconfig", "[user]\nname = Owner\nemail = owner@example.com\n[maintenance]\nauto = false\n")
	s.writeFile(name+"/prices.txt", "tea 3\ncake 4\n")
	s.git(name, "init", "--initial-branch=main")
	s.git(name, "add", ".")
	s.git(name, "commit", "-m", "Open the shop")
	return "worktree:" + s.path(name)
}
