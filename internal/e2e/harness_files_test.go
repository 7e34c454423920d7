package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func (s *server) path(name string) string {
	return filepath.Join(s.dir, name)
}

func (s *server) writeFile(name, content string) {
	s.t.Helper()
	noError(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	noError(s.t, os.WriteFile(s.path(name), []byte(content), 0o600))
}

func (s *server) readFile(name string) string {
	s.t.Helper()
	return string(must(os.ReadFile(s.path(name)))(s.t))
}

// touch makes a file in HOME, for which a script may wait with [shellWaitFor].
func (s *server) touch(name string) {
	s.t.Helper()
	s.writeFile(name, "")
}

func shellWaitFor(name string) string {
	return fmt.Sprintf("while [ ! -e ~/%s ]; do sleep 0.02; done; ", name)
}

// waitForLine waits until a script has written a whole line to a file in HOME.
func (s *server) waitForLine(name string) string {
	s.t.Helper()
	var data []byte
	eventually(s.t, name+" is written", func() bool {
		data, _ = os.ReadFile(s.path(name))
		return bytes.HasSuffix(data, []byte("\n"))
	})
	return strings.TrimSpace(string(data))
}

func (s *server) waitForPID(name string) int {
	s.t.Helper()
	return must(strconv.Atoi(s.waitForLine(name)))(s.t)
}

// listFiles names all that some folders hold, with modes and sizes.
func listFiles(t *testing.T, folders ...string) string {
	var all strings.Builder
	for _, folder := range folders {
		noError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil {
				info := must(entry.Info())(t)
				fmt.Fprintln(&all, path, info.Mode(), info.Size())
			}
			return err
		}))
	}
	return all.String()
}

// runShell runs a script in HOME, which must succeed.
func (s *server) runShell(script string) string {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Env, cmd.Dir = s.env, s.dir
	return runCommand(s.t, cmd)
}

// git runs in a folder of HOME.
func (s *server) git(folder string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.path(folder), s.env
	return strings.TrimSpace(runCommand(s.t, cmd))
}

// createRepository makes one in HOME with a commit, and returns it as a workspace.
func (s *server) createRepository(name string) string {
	s.t.Helper()
	s.writeFile(".gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n[maintenance]\nauto = false\n")
	s.writeFile(name+"/prices.txt", "tea 3\ncake 4\n")
	s.git(name, "init", "--initial-branch=main")
	s.git(name, "add", ".")
	s.git(name, "commit", "-m", "Open the shop")
	return "worktree:" + s.path(name)
}
