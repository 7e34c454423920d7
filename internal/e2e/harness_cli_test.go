package e2e

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
)

// command prepares an andon command that uses this server's HOME, without running it.
func (s *server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Env = s.env
	cmd.Dir = s.dir
	return cmd
}

// andon runs a CLI command that must succeed, and returns its standard output.
func (s *server) andon(args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("andon %q: %v: %s", args, err, &stderr)
	}
	return string(out)
}

// wantRefused runs a CLI command that must fail with a message that contains words.
func (s *server) wantRefused(words string, args ...string) {
	s.t.Helper()
	out, err := s.command(args...).CombinedOutput()
	if err == nil || !strings.Contains(string(out), words) {
		s.t.Fatalf("andon %q gives %v, %q; want a refusal with %q", args, err, out, words)
	}
}

// andonJSON runs a CLI command with --json, and decodes its output.
func andonJSON[T any](s *server, args ...string) T {
	s.t.Helper()
	output := s.andon(append(args, "--json")...)
	var value T
	noError(s.t, json.Unmarshal([]byte(output), &value))
	return value
}
