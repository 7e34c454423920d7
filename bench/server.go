package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"syscall"

	"andon/cli/client"
	"andon/internal/config"
)

var ctx = context.Background()

// server is the real binary on a data folder.
type server struct {
	bench   *bench
	cmd     *exec.Cmd
	url     string
	api     *client.Client
	browser *http.Client
}

func (b *bench) newHome(configuration string) config.Home {
	home := config.Home(must(os.MkdirTemp(b.dir, "home-")))
	check(os.WriteFile(home.ConfigFile(), []byte(configuration), 0o600))
	return home
}

func (b *bench) serve(home config.Home) *server {
	s := &server{bench: b, cmd: exec.Command(b.binary, "serve", "--addr", "127.0.0.1:0", "--home", string(home))}
	s.cmd.Stderr = os.Stderr
	check(s.cmd.Start())
	b.servers = append(b.servers, s)
	await("the server listens", func() bool {
		s.url, _ = home.ServerURL()
		return s.url != ""
	})
	token := must(home.AdminToken())
	s.api = &client.Client{Find: func() (client.Server, error) { return client.Server{URL: s.url, Token: token}, nil }}
	s.browser = &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{MaxIdleConnsPerHost: 100}}
	drain(must(s.browser.PostForm(s.url+"/login", url.Values{"token": {token}})))
	return s
}

func drain(response *http.Response) {
	defer response.Body.Close()
	if must(io.Copy(io.Discard, response.Body)); response.StatusCode >= 300 {
		panic(response.Request.URL.Path + " gives " + response.Status)
	}
}

func (s *server) page(path string) {
	drain(must(s.browser.Get(s.url + path)))
}

// object is a request's JSON.
type object = map[string]any

func (s *server) post(path string, body any) {
	must(client.Post[object](ctx, s.api, path, body))
}

// memory reads a figure of /proc/PID/status, in bytes.
func (s *server) memory(figure string) int {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid)))
	return must(strconv.Atoi(string(regexp.MustCompile(figure + `:\s*(\d+) kB`).FindSubmatch(status)[1]))) * 1024
}

func (s *server) stop() {
	if s.cmd.ProcessState != nil {
		return
	}
	if peak := s.memory("VmHWM"); peak > s.bench.peakRSS {
		s.bench.peakRSS, s.bench.peakWork = peak, s.bench.work
	}
	check(s.cmd.Process.Signal(syscall.SIGTERM))
	check(s.cmd.Wait())
}
