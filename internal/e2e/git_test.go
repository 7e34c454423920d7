package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// git runs in a folder of HOME.
func (s *server) git(folder string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.path(folder), s.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %q: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *server) put(name, content string) {
	s.t.Helper()
	check(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	check(s.t, os.WriteFile(s.path(name), []byte(content), 0o600))
}

// repository makes one in HOME with a commit, and returns it as a workspace.
func (s *server) repository(name string) string {
	s.t.Helper()
	s.put(".gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n[maintenance]\nauto = false\n")
	s.put(name+"/prices.txt", "tea 3\ncake 4\n")
	s.git(name, "init", "--initial-branch=main")
	s.git(name, "add", ".")
	s.git(name, "commit", "-m", "Open the shop")
	return "worktree:" + s.path(name)
}

// diff returns what a card's latest run left in its worktree.
func (s *server) diff(id string) string {
	s.t.Helper()
	return s.andon("diff", id)
}
