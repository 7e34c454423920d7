package e2e

import (
	"maps"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

// sandboxDecoy is in every file that a confined worker must not be able to read.
const sandboxDecoy = "HIDDEN-DECOY"

// fails is a shell function that ends the script if a command succeeds.
const fails = `fails() { if (eval "$1") 2>/dev/null; then echo "this succeeded: $1"; exit 1; fi; }` + "\n"

func requireSandbox(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the sandbox needs Linux")
	}
	requireProgram(t, "install bubblewrap", "bwrap")
}

// confinedConfig has the profile "confined", which runs a card's body in the sandbox.
func confinedConfig(settings object) string {
	profile := object{
		"command": []string{"sh", "-e", "{body_file}"}, "completion": "exit", "shared_breaker": false,
		"sandbox": "required",
	}
	maps.Copy(profile, settings)
	return fastConfig + "  confined: " + toJSON(profile) + "\n"
}

// newConfinedServer prepares a server that has the repository "shop", and decoys where keys usually are.
func newConfinedServer(t *testing.T, settings object) *server {
	t.Helper()
	requireSandbox(t)
	t.Parallel()
	s := newServer(t, t.TempDir(), confinedConfig(settings))
	t.Cleanup(s.cleanUp)
	s.createRepository("shop")
	s.plantKeys()
	return s
}

func (s *server) plantKeys() {
	s.t.Helper()
	for _, name := range []string{
		".ssh/id_ed25519", ".aws/credentials", ".gnupg/secret", ".netrc", ".git-credentials", ".config/gh/hosts.yml",
		".docker/config.json", ".kube/config", ".password-store/bank", ".gemini/oauth_creds.json",
		".claude/history.jsonl", ".claude/projects/own/past.jsonl", ".codex/history.jsonl", ".codex/sessions/past",
		".andon/notes.txt", ".andon/backups/old", ".andon/workspaces/t_other/work", ".andon/conversations/t_other/chat",
	} {
		s.writeFile(name, sandboxDecoy+"\n")
	}
}

// wrapBubblewrap puts a bwrap on the server's PATH that runs a script before the real one.
func (s *server) wrapBubblewrap(script string) {
	s.t.Helper()
	s.writeFile("bin/bwrap", "#!/bin/sh\n"+script+"\nexec "+must(exec.LookPath("bwrap"))(s.t)+` "$@"`+"\n")
	noError(s.t, os.Chmod(s.path("bin/bwrap"), 0o700))
	s.env = append(s.env, "PATH="+s.path("bin")+":"+os.Getenv("PATH"))
}

// moveBase adds a commit to the base, so that a landing has to run the check again.
func (s *server) moveBase() {
	s.t.Helper()
	s.writeFile("shop/hours.txt", "9 to 5\n")
	s.git("shop", "add", ".")
	s.git("shop", "commit", "-m", "Add the hours")
}

// runConfined runs a script, which can use the function "fails", and expects it to succeed at its first attempt.
func (s *server) runConfined(script string, flags ...string) (id string) {
	s.t.Helper()
	id = s.createCard("confined", fails+script, append(flags, "--max-retries", "1")...)
	s.waitForCard(id, task.Done, task.Completed)
	return id
}

// failConfined runs a script whose only attempt must end with an outcome.
func (s *server) failConfined(script string, outcome task.Outcome, flags ...string) wire.Run {
	s.t.Helper()
	id := s.createCard("confined", script, append(flags, "--max-retries", "1")...)
	return s.waitForCard(id, task.Blocked, outcome).Runs[0]
}

// wantNoDecoy fails if a text has a decoy or the admin token.
func (s *server) wantNoDecoy(text string) {
	s.t.Helper()
	if strings.Contains(text, sandboxDecoy) || strings.Contains(text, must(s.home.AdminToken())(s.t)) {
		s.t.Errorf("a hidden file was read:\n%.4000s", text)
	}
}
