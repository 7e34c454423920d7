package demo

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"andon/internal/config"
)

// mirrorDowntime is how long the /mirror webhook is unavailable. It recovers by itself, to show a retry that needs
// no person.
const mirrorDowntime = 45 * time.Second

// environment simulates the systems that the demo's cards and subscriptions depend on. It starts in an outage.
type environment struct {
	// outageFile exists for as long as the outage lasts.
	outageFile string
	// reportsDir stands for a volume that is not mounted. It is created when the outage ends.
	reportsDir string
	// repository is the path of a small git repository. It is empty if the machine has no git, or one that is too old.
	repository string
	// receiver serves the webhooks at receiverURL.
	receiver    *http.Server
	receiverURL string
	startedAt   time.Time
}

func newEnvironment(home config.Home) (*environment, error) {
	env := &environment{
		outageFile: filepath.Join(string(home), "outage"),
		reportsDir: filepath.Join(string(home), "reports"),
		startedAt:  time.Now(),
	}
	if err := os.WriteFile(env.outageFile, nil, 0o600); err != nil {
		return nil, err
	}
	env.repository = createRepository(string(home))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	env.receiverURL = "http://" + listener.Addr().String()
	env.receiver = &http.Server{Handler: http.HandlerFunc(env.serveWebhook), ReadHeaderTimeout: time.Minute}
	// Serve always returns an error when the server is closed.
	go func() { _ = env.receiver.Serve(listener) }()
	return env, nil
}

const createRepositoryScript = `mkdir shop
cd shop
printf 'def total(prices):\n    return sum(prices)\n' > totals.py
printf 'tea,3.00\ncake,4.00\n' > prices.csv
git init -q --initial-branch=main
git add .
git -c user.name=demo -c user.email=demo@example.com commit -qm "Add up prices"
git merge-tree --write-tree main main # Landing needs a git that has this.`

// createRepository creates a git repository inside dir and returns its path, or "" if that fails.
func createRepository(dir string) string {
	cmd := exec.Command("sh", "-ec", createRepositoryScript)
	cmd.Dir = dir
	// With another HOME, git does not use the user's hooks or signing keys.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	if err := cmd.Run(); err != nil {
		return ""
	}
	return filepath.Join(dir, "shop")
}

func (env *environment) close() {
	_ = env.receiver.Close()
}

func (env *environment) inOutage() bool {
	_, err := os.Stat(env.outageFile)
	return err == nil
}

func (env *environment) endOutage() error {
	if err := os.Remove(env.outageFile); err != nil {
		return err
	}
	return os.Mkdir(env.reportsDir, 0o700)
}

// serveWebhook is the receiver of all of the demo's subscriptions. Each path fails in a different way.
func (env *environment) serveWebhook(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.URL.Path == "/builds" && env.inOutage():
		writeError(w, http.StatusServiceUnavailable, "WorkerBuildFailedError", `expected ";" at line 40`)
	case r.URL.Path == "/billing" && env.inOutage() && bytes.Contains(body, []byte(`"currency":"ISK"`)):
		writeError(w, http.StatusUnprocessableEntity, "UnknownCurrency", "there is no rate for ISK")
	case r.URL.Path == "/mirror" && time.Since(env.startedAt) < mirrorDowntime:
		writeError(w, http.StatusInternalServerError, "WorkerBuildInProgressError", "ask again in a minute")
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func writeError(w http.ResponseWriter, status int, name, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"name": name, "message": message})
}
