package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"andon/internal/proc"
)

// gitea is a real Gitea on loopback, with the user "tester".
type gitea struct {
	t   *testing.T
	dir string
	url string
	cmd *exec.Cmd
	// token may do anything, and narrowToken has only the scope that the docs ask for.
	token, narrowToken string
}

const giteaConfig = `
[server]
HTTP_ADDR = %s
HTTP_PORT = %s
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 2
[webhook]
ALLOWED_HOST_LIST = loopback
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// nobody is the user as whom root runs Gitea, which refuses to run as root.
const nobody = 65534

func isRealRoot() bool {
	return os.Geteuid() == 0 && !isOffline()
}

func startGitea(t *testing.T) *gitea {
	t.Helper()
	program := os.Getenv("ANDON_TEST_GITEA")
	if program == "" {
		skipUnlessCI(t, "this test needs Gitea: set ANDON_TEST_GITEA to its program, as .ci/run does")
	}
	// Another user can enter neither the test's own folder nor, as a rule, the one that has the program.
	g := &gitea{t: t, dir: must(os.MkdirTemp("", "gitea"))(t)}
	t.Cleanup(func() {
		g.stop()
		if t.Failed() {
			log, _ := os.ReadFile(g.path("log.txt")) // There is none if Gitea did not get as far as starting.
			t.Logf("Gitea said:\n%s", log)
		}
		noError(t, os.RemoveAll(g.dir))
	})
	runCommand(t, exec.Command("cp", program, g.path("gitea")))

	// The address is this test's own, so no other takes the port while Gitea is down.
	listener := must(net.Listen("tcp", (&server{dir: g.dir}).loopbackHost()+":0"))(t)
	host, port, err := net.SplitHostPort(listener.Addr().String())
	noError(t, err)
	noError(t, listener.Close())
	g.url = "http://" + listener.Addr().String()
	noError(t, os.WriteFile(g.path("app.ini"), fmt.Appendf(nil, giteaConfig, host, port, g.url), 0o600))
	if isRealRoot() {
		runCommand(t, exec.Command("chown", "-R", fmt.Sprint(nobody), g.dir))
	}

	runCommand(t, g.command("migrate"))
	runCommand(t, g.command("admin", "user", "create", "--username", "tester", "--password", "made-up-password",
		"--email", "tester@example.test", "--must-change-password=false"))
	g.token = g.createToken("all")
	g.narrowToken = g.createToken("write:repository")
	g.start()
	return g
}

func (g *gitea) createToken(scope string) string {
	cmd := g.command("admin", "user", "generate-access-token", "--username", "tester", "--raw",
		"--token-name", scope, "--scopes", scope)
	return strings.TrimSpace(string(must(cmd.Output())(g.t)))
}

func (g *gitea) path(name string) string {
	return filepath.Join(g.dir, name)
}

func (g *gitea) command(args ...string) *exec.Cmd {
	line := append([]string{g.path("gitea"), "--config", g.path("app.ini")}, args...)
	if isOffline() {
		// That namespace has only the user root, so Gitea gets one inside it, in which that user has another number.
		id := fmt.Sprint(nobody)
		line = append([]string{"unshare", "--map-user=" + id, "--map-group=" + id}, line...)
	}
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = g.dir
	cmd.Env = []string{"HOME=" + g.dir, "GITEA_WORK_DIR=" + g.dir, "USER=git", "PATH=" + os.Getenv("PATH")}
	if isRealRoot() {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func (g *gitea) start() {
	g.t.Helper()
	log := must(os.OpenFile(g.path("log.txt"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600))(g.t)
	defer log.Close()
	g.cmd = g.command("web")
	g.cmd.Stdout = log
	g.cmd.Stderr = log
	noError(g.t, g.cmd.Start())
	eventually(g.t, "Gitea answers", func() bool {
		status, _ := g.try(http.MethodGet, "/version", nil)
		return status == http.StatusOK
	})
}

// stop kills Gitea and the git processes that it has started.
func (g *gitea) stop() {
	if g.cmd == nil {
		return
	}
	noError(g.t, g.cmd.Process.Kill())
	_ = g.cmd.Wait() // It reports the signal.
	g.cmd = nil
	noError(g.t, proc.EndMarked(context.Background(), "HOME="+g.path("data/home"), 0))
}

// try calls the API. The status is 0 if there is no answer.
func (g *gitea) try(method, path string, body object) (status int, reply string) {
	request, err := http.NewRequest(method, g.url+"/api/v1"+path, strings.NewReader(toJSON(body)))
	if err != nil {
		return 0, err.Error()
	}
	request.Header.Set("Authorization", "Bearer "+g.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body) // A short reply fails the caller's checks.
	return response.StatusCode, string(data)
}

// call makes a call that must succeed. It waits while Gitea is still working out whether a pull request can be merged.
func (g *gitea) call(t *testing.T, method, path string, body object) string {
	t.Helper()
	var status int
	var reply string
	eventually(t, "Gitea takes "+path, func() bool {
		status, reply = g.try(method, path, body)
		return status != http.StatusMethodNotAllowed
	})
	if status/100 != 2 {
		t.Fatalf("%s %s gives %d: %s", method, path, status, reply)
	}
	return reply
}
