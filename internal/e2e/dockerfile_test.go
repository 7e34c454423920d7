package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheContainersHealthCheckIgnoresAProxy(t *testing.T) {
	requireProgram(t, "install curl", "curl")
	dockerfile := must(os.ReadFile("../../Dockerfile"))(t)
	check := regexp.MustCompile(`(?m)^HEALTHCHECK CMD (.*)$`).FindSubmatch(dockerfile)
	if check == nil {
		t.Fatal("the Dockerfile has no health check")
	}
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	s := startServer(t, fastConfig)
	s.runShell("export http_proxy=" + proxy.URL + "; " +
		strings.Replace(string(check[1]), "http://127.0.0.1:7420", s.url(), 1))
}
