package e2e

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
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
	"andon/store"
)

// fastConfig is a configuration with short waits. A "shell" card is done when its script exits with 0, and an "agent"
// card must report a verdict. A test can append more profiles.
const fastConfig = `
kanban:
  retry_backoff_seconds: 0.01
  kill_grace_seconds: 0.2
  # more
profiles:
  shell: {command: [sh, -e, "{body_file}"], completion: exit, shared_breaker: false}
  agent: {command: [sh, -e, "{body_file}"]}
`

// fastConfigWith returns fastConfig with more lines in its kanban section.
func fastConfigWith(lines ...string) string {
	return strings.Replace(fastConfig, "# more", strings.Join(lines, "\n  "), 1)
}

// server is one data folder and the `andon serve` process that uses it.
type server struct {
	t   testing.TB
	api *client.Client

	// dir is the HOME of the server and its workers, and home is the data folder.
	dir  string
	home config.Home

	// args holds extra arguments for the next start, and env is the environment of every command.
	args []string
	env  []string

	// cmd is the running process, or nil, and loginLink is the sign-in link that it printed.
	cmd       *exec.Cmd
	loginLink string

	// output receives everything that the process printed, once it has exited.
	output chan string
}

// newServer prepares a server but does not start it. The caller must arrange a call of cleanUp. With an empty
// configuration, the server writes its starter file.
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

// url returns the URL at which the server listens.
func (s *server) url() string {
	s.t.Helper()
	return must(s.home.ServerURL())(s.t)
}

// startServer marks the test as parallel, and starts a server that is cleaned up when the test ends.
func startServer(t *testing.T, configuration string, args ...string) *server {
	t.Helper()
	t.Parallel()
	s := newServer(t, t.TempDir(), configuration)
	t.Cleanup(s.cleanUp)
	s.args = args
	s.start()
	return s
}

// start starts `andon serve`, and returns once it is ready. It also restarts a server that was stopped.
func (s *server) start() {
	s.t.Helper()
	s.launch(append([]string{"serve", "--addr", s.loopbackHost() + ":0"}, s.args...)...)
}

// launch starts an andon command that runs a server, and returns once it has printed its sign-in link.
func (s *server) launch(args ...string) {
	s.t.Helper()
	s.cmd = s.command(args...)
	pipe := must(s.cmd.StdoutPipe())(s.t)
	s.cmd.Stderr = s.cmd.Stdout
	noError(s.t, s.cmd.Start())

	var output bytes.Buffer
	lines := bufio.NewScanner(io.TeeReader(pipe, &output))
	s.loginLink = ""
	for s.loginLink == "" && lines.Scan() {
		if strings.Contains(lines.Text(), "/login") {
			s.loginLink = strings.TrimSpace(lines.Text())
		}
	}
	if s.loginLink == "" {
		s.t.Fatalf("the server did not start: %s", &output)
	}
	finished := make(chan string, 1)
	s.output = finished
	go func() {
		_, _ = output.ReadFrom(pipe)
		finished <- output.String()
	}()
}

// loopbackHost gives each test its own loopback address where the system allows it, so that no other test can take its
// port during a restart.
func (s *server) loopbackHost() string {
	if runtime.GOOS != "linux" {
		return "127.0.0.1"
	}
	sum := sha256.Sum256([]byte(s.dir))
	return fmt.Sprintf("127.%d.%d.%d", 1+sum[0]%250, sum[1], 1+sum[2]%250)
}

// stopWith sends the server a signal, waits for it to exit, and returns everything that it printed.
func (s *server) stopWith(sig syscall.Signal) string {
	s.t.Helper()
	noError(s.t, s.cmd.Process.Signal(sig))
	output := <-s.output
	err := s.cmd.Wait()
	if (err != nil && sig != syscall.SIGKILL) || strings.Contains(output, "DATA RACE") {
		s.t.Errorf("the server ended with %v: %s", err, output)
	}
	s.cmd = nil
	return output
}

// kill stops the server with SIGKILL. Its keepers and workers keep running.
func (s *server) kill() {
	s.t.Helper()
	s.stopWith(syscall.SIGKILL)
}

// killIfRunning kills the server at the end of a test, and logs its output if the test has failed.
func (s *server) killIfRunning() {
	if s.cmd == nil {
		return
	}
	output := s.stopWith(syscall.SIGKILL)
	if s.t.Failed() {
		s.t.Logf("the server said:\n%s", output)
	}
}

// cleanUp stops the server and its workers, and waits for the keepers, so that nothing writes to the folder while it is
// being removed.
func (s *server) cleanUp() {
	s.killIfRunning()
	runs, _ := filepath.Glob(filepath.Join(string(s.home), "runs", "*"))
	for _, dir := range runs {
		noError(s.t, rundir.Dir(dir).SendOrder(rundir.OrderStop))
	}
	noError(s.t, proc.EndMarked(context.Background(), "HOME="+s.dir, 0))
	for _, dir := range runs {
		noError(s.t, rundir.Dir(dir).AwaitKeeper())
	}
}

// getPage signs in as the admin without a browser, and returns the body of a page, which must answer with 200.
func (s *server) getPage(path string) string {
	s.t.Helper()
	admin := http.Client{Jar: must(cookiejar.New(nil))(s.t)}
	form := url.Values{"token": {must(s.home.AdminToken())(s.t)}, "next": {path}}
	response := must(admin.PostForm(s.url()+"/login", form))(s.t)
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body))(s.t))
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s gives %d: %s", path, response.StatusCode, body)
	}
	return body
}

// withStore changes the database of a server that is not running.
func (s *server) withStore(change func(*store.Store)) {
	s.t.Helper()
	policy := must(s.home.Load())(s.t).Policy
	st := must(store.Open(s.t.Context(), s.home.Database(), policy))(s.t)
	change(st)
	noError(s.t, st.Close())
}
