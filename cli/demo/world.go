package demo

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"andon/internal/config"
)

// world is what the cards and the subscriptions depend on. It starts broken.
type world struct {
	outage     string // a file, for as long as it lasts
	volume     string // a folder, once it is over
	repository string // "" on a machine with no git
	receiver   *http.Server
	url        string
	born       time.Time
}

func newWorld(home config.Home) (*world, error) {
	w := &world{outage: filepath.Join(string(home), "outage"), volume: filepath.Join(string(home), "reports"), born: time.Now()}
	if err := os.WriteFile(w.outage, nil, 0o600); err != nil {
		return nil, err
	}
	w.repository = newRepository(string(home))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	w.url, w.receiver = "http://"+listener.Addr().String(), &http.Server{Handler: w, ReadHeaderTimeout: time.Minute}
	go func() { _ = w.receiver.Serve(listener) }() // until it is closed
	return w, nil
}

func newRepository(dir string) string {
	cmd := exec.Command("sh", "-ec", `mkdir shop; cd shop; printf 'def total(prices):\n    return sum(prices)\n' > totals.py
git init -q; git add .; git -c user.name=demo -c user.email=demo@example.com commit -qm "Add up prices"`)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir} // none of the user's hooks or signing keys
	if cmd.Run() != nil {
		return ""
	}
	return filepath.Join(dir, "shop")
}

func (w *world) close() {
	_ = w.receiver.Close()
}

func (w *world) mend() error {
	return errors.Join(os.Remove(w.outage), os.Mkdir(w.volume, 0o700))
}

// The mirror comes back by itself, to show a wait that needs nobody.
const mirrorBuild = 45 * time.Second

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, over := os.Stat(w.outage)
	refuse := func(status int, name, message string) {
		out.WriteHeader(status)
		_ = json.NewEncoder(out).Encode(map[string]string{"name": name, "message": message})
	}
	switch {
	case r.URL.Path == "/builds" && over == nil:
		refuse(http.StatusServiceUnavailable, "WorkerBuildFailedError", `expected ";" at line 40`)
	case r.URL.Path == "/billing" && over == nil && bytes.Contains(body, []byte(`"currency":"ISK"`)):
		refuse(http.StatusUnprocessableEntity, "UnknownCurrency", "there is no rate for ISK")
	case r.URL.Path == "/mirror" && time.Since(w.born) < mirrorBuild:
		refuse(http.StatusInternalServerError, "WorkerBuildInProgressError", "ask again in a minute")
	default:
		out.WriteHeader(http.StatusNoContent)
	}
}
