package e2e

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"andon/cli/client"
	"andon/internal/config"
	"andon/internal/proc"
	"andon/internal/rundir"
)

// fastConfig is a configuration whose waits are short. Tests add profiles to its end.
const fastConfig = `
kanban:
  retry_backoff_seconds: 0.01
  kill_grace_seconds: 0.2
  # more
profiles:
  shell: {command: [sh, -e, "{body_file}"], completion: exit, shared_breaker: false}
  agent: {command: [sh, -e, "{body_file}"]}
`

// fastConfigWith adds lines to the kanban section.
func fastConfigWith(lines ...string) string {
	return strings.Replace(fastConfig, "# more", strings.Join(lines, "\n  "), 1)
}

// server is one data folder and the `andon serve` on it.
type server struct {
	t         testing.TB
	dir       string // HOME of the server and of its workers, for the files that they share with the test
	home      config.Home
	args      []string
	env       []string
	loginLink string
	cmd       *exec.Cmd
	output    chan string // its output, once it has ended
	api       *client.Client
}

// newServer makes a data folder. With an empty configuration it gets the starter file.
func newServer(t testing.TB, dir, configuration string) *server {
	t.Helper()
	s := &server{t: t, dir: dir, home: config.Home(filepath.Join(dir, ".andon"))}
	s.env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}
	s.api = &client.Client{RetryFor: waitTimeout, Find: func() (client.Server, error) {
		address, _ := s.home.ServerURL()
		token, err := s.home.AdminToken()
		return client.Server{URL: address, Token: token}, err
	}}
	if configuration != "" {
		s.writeConfig(configuration)
	}
	return s
}

func (s *server) writeConfig(configuration string) {
	s.t.Helper()
	noError(s.t, os.MkdirAll(string(s.home), 0o700))
	noError(s.t, os.WriteFile(s.home.ConfigFile(), []byte(configuration), 0o600))
}

// url is where the server listens.
func (s *server) url() string {
	s.t.Helper()
	return must(s.home.ServerURL())(s.t)
}

// startServer starts a server for a parallel test.
func startServer(t *testing.T, configuration string, args ...string) *server {
	t.Helper()
	t.Parallel()
	s := newServer(t, t.TempDir(), configuration)
	t.Cleanup(s.cleanUp)
	s.args = args
	return s.start()
}

func (s *server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Env, cmd.Dir = s.env, s.dir
	return cmd
}

// start returns once the server has printed its link.
func (s *server) start() *server {
	s.t.Helper()
	// Each test has a loopback address of its own where the system allows, so that no other can take its port during a restart.
	return s.launch(append([]string{"serve", "--addr", s.loopbackHost() + ":0"}, s.args...)...)
}

func (s *server) launch(args ...string) *server {
	s.t.Helper()
	s.cmd = s.command(args...)
	pipe := must(s.cmd.StdoutPipe())(s.t)
	s.cmd.Stderr = s.cmd.Stdout
	noError(s.t, s.cmd.Start())

	var output bytes.Buffer
	lines := bufio.NewScanner(io.TeeReader(pipe, &output))
	for s.loginLink = ""; s.loginLink == "" && lines.Scan(); {
		if strings.Contains(lines.Text(), "/login") {
			s.loginLink = strings.TrimSpace(lines.Text())
		}
	}
	if s.loginLink == "" {
		s.t.Fatalf("the server did not start: %s", &output)
	}
	said := make(chan string, 1)
	s.output = said
	go func() {
		_, _ = output.ReadFrom(pipe)
		said <- output.String()
	}()
	return s
}

func (s *server) loopbackHost() string {
	if runtime.GOOS != "linux" {
		return "127.0.0.1"
	}
	sum := sha256.Sum256([]byte(s.dir))
	return fmt.Sprintf("127.%d.%d.%d", 1+sum[0]%250, sum[1], 1+sum[2]%250)
}

// stopWith ends the server, and returns all that it printed.
func (s *server) stopWith(sig syscall.Signal) string {
	s.t.Helper()
	noError(s.t, s.cmd.Process.Signal(sig))
	said := <-s.output
	if err := s.cmd.Wait(); (err != nil && sig != syscall.SIGKILL) || strings.Contains(said, "DATA RACE") {
		s.t.Errorf("the server ended with %v: %s", err, said)
	}
	s.cmd = nil
	return said
}

func (s *server) kill() *server {
	s.t.Helper()
	s.stopWith(syscall.SIGKILL)
	return s
}

// cleanUp leaves no process behind, and no keeper writing into a folder that is about to go.
func (s *server) cleanUp() {
	if s.cmd != nil {
		if said := s.stopWith(syscall.SIGKILL); s.t.Failed() {
			s.t.Logf("the server said:\n%s", said)
		}
	}
	runs, _ := filepath.Glob(filepath.Join(string(s.home), "runs", "*"))
	for _, dir := range runs {
		noError(s.t, rundir.Dir(dir).Tell(rundir.OrderStop))
	}
	noError(s.t, proc.EndMarked(context.Background(), "HOME="+s.dir, 0))
	for _, dir := range runs {
		noError(s.t, rundir.Dir(dir).AwaitKeeper())
	}
}

// andon runs a command that must succeed, and returns its output.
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

// wantRefused runs a command that must fail, and checks its message.
func (s *server) wantRefused(words string, args ...string) {
	s.t.Helper()
	if out, err := s.command(args...).CombinedOutput(); err == nil || !strings.Contains(string(out), words) {
		s.t.Fatalf("andon %q gives %v, %q; want a refusal with %q", args, err, out, words)
	}
}

func andonJSON[T any](s *server, args ...string) (value T) {
	s.t.Helper()
	noError(s.t, json.Unmarshal([]byte(s.andon(append(args, "--json")...)), &value))
	return value
}
