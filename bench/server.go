package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"time"

	"andon/cli/client"
	"andon/internal/config"
	"andon/internal/wire"
)

// server is a process of the real binary that is serving a data folder.
type server struct {
	bench *bench
	cmd   *exec.Cmd
	url   string
	api   *client.Client
	// browser is signed in to the dashboard.
	browser *http.Client
}

// newHome creates a data folder with the given config.yaml.
func (b *bench) newHome(configuration string) config.Home {
	home := config.Home(must(os.MkdirTemp(b.dir, "home-")))
	check(os.WriteFile(home.ConfigFile(), []byte(configuration), 0o600))
	return home
}

// startServer starts a server, and returns when it is listening.
func (b *bench) startServer(home config.Home) *server {
	s := &server{bench: b, cmd: exec.Command(b.binary, "serve", "--addr", "127.0.0.1:0", "--home", string(home))}
	s.cmd.Stderr = os.Stderr
	check(s.cmd.Start())
	b.servers = append(b.servers, s)
	waitUntil("the server listens", func() bool {
		// This fails until the server has written its address.
		s.url, _ = home.ServerURL()
		return s.url != ""
	})

	token := must(home.AdminToken())
	s.api = &client.Client{Find: func() (client.Server, error) { return client.Server{URL: s.url, Token: token}, nil }}
	s.browser = s.signIn(token)
	return s
}

// signIn returns a new browser that is signed in with a token.
func (s *server) signIn(token string) *http.Client {
	browser := &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{MaxIdleConnsPerHost: 100}}
	drain(must(browser.PostForm(s.url+"/login", url.Values{"token": {token}})))
	return browser
}

// signInNewOperator returns a browser of an operator who has no other.
func (s *server) signInNewOperator(name string) *http.Client {
	token := must(client.Post[wire.Token](ctx, s.api, "/tokens", jsonObject{"name": name, "role": "operator"}))
	return s.signIn(token.Token)
}

// stop records the server's peak memory, and stops it. It does nothing if the server has already been stopped.
func (s *server) stop() {
	if s.cmd.ProcessState != nil {
		return
	}
	if peak := s.memory("VmHWM"); peak > s.bench.peakMemory {
		s.bench.peakMemory = peak
		s.bench.peakMemoryPart = s.bench.currentPart
	}
	check(s.cmd.Process.Signal(syscall.SIGTERM))
	check(s.cmd.Wait())
}

// drain reads and closes a response, and panics unless its status is a success.
func drain(response *http.Response) {
	defer response.Body.Close()
	must(io.Copy(io.Discard, response.Body))
	if response.StatusCode >= 300 {
		log.Panicf("%s gives %s", response.Request.URL.Path, response.Status)
	}
}

func (s *server) getPage(path string) {
	drain(must(s.browser.Get(s.url + path)))
}

// jsonObject is the body of an API request or response.
type jsonObject = map[string]any

func (s *server) post(path string, body any) {
	must(client.Post[jsonObject](ctx, s.api, path, body))
}

var orderEvent = wire.NewEvent{
	Kind:    "order/paid",
	Payload: json.RawMessage(`{"order":1042,"total":19.50,"currency":"EUR"}`),
}

// appendEvents appends n events to a stream, in one request.
func (s *server) appendEvents(stream string, n int) {
	events := slices.Repeat([]wire.NewEvent{orderEvent}, n)
	s.post("/streams/"+stream+"/events", wire.Append{Events: events})
}

// memory returns a field of /proc/PID/status, such as VmRSS, in bytes.
func (s *server) memory(field string) int {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid)))
	match := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	return must(strconv.Atoi(string(match[1]))) * 1024
}

// cpuTime returns how long the server's threads have run in total.
func (s *server) cpuTime() time.Duration {
	var total time.Duration
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.cmd.Process.Pid))) {
		// The first field is the thread's time on a CPU, in nanoseconds.
		schedstat := must(os.ReadFile(path))
		var running time.Duration
		must(fmt.Sscan(string(schedstat), &running))
		total += running
	}
	return total
}
