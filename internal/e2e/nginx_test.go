package e2e

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"andon/internal/limit"
)

const (
	publicHost = "andon.example.com"
	publicURL  = "https://" + publicHost
)

// nginxConf runs nginx as one process, with all of its files in the test's folder.
const nginxConf = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  include andon.conf;
}`

// writeCertificate writes a certificate for the public host, and returns the roots that trust it.
func writeCertificate(t *testing.T, dir string) *x509.CertPool {
	t.Helper()
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{DNSNames: []string{publicHost}, NotAfter: time.Now().Add(time.Hour)}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)
	for name, block := range map[string]*pem.Block{
		"/fullchain.pem": {Type: "CERTIFICATE", Bytes: certificate},
		"/key.pem":       {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))(t)},
	} {
		noError(t, os.WriteFile(dir+name, pem.EncodeToMemory(block), 0o600))
	}
	roots := x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate(certificate))(t))
	return roots
}

// proxyClient is an HTTP client that keeps cookies as a browser does, and sends every request to nginx.
type proxyClient struct {
	t      *testing.T
	client *http.Client
}

// startNginx puts nginx in front of the server, with the configuration from the docs, and returns a client of it.
func (s *server) startNginx(t *testing.T) proxyClient {
	t.Helper()
	nginx := requireProgram(t, "install it, for example with `apt-get install nginx`", "nginx", "/usr/sbin/nginx")
	free := must(net.Listen("tcp", s.loopbackHost()+":0"))(t)
	noError(t, free.Close())
	dir := t.TempDir()
	address := free.Addr().String()
	roots := writeCertificate(t, dir)
	block := docsCodeBlock(t, "installing.md", "nginx",
		"443", address, "/etc/ssl/andon", dir, "http://127.0.0.1:7420", s.url())
	noError(t, os.WriteFile(dir+"/andon.conf", []byte(block), 0o600))
	noError(t, os.WriteFile(dir+"/nginx.conf", []byte(nginxConf), 0o600))
	startDaemon(t, nginx, "-p", dir, "-c", dir+"/nginx.conf", "-e", "stderr")

	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", address) }
	eventually(t, "nginx listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return proxyClient{t, &http.Client{
		Transport: &http.Transport{
			DialContext:       dial,
			TLSClientConfig:   &tls.Config{RootCAs: roots},
			ForceAttemptHTTP2: true,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Jar:           must(cookiejar.New(nil))(t),
		Timeout:       waitTimeout,
	}}
}

// send sends a request whose response must have the given status.
func (proxy proxyClient) send(status int, request *http.Request) *http.Response {
	proxy.t.Helper()
	response := must(proxy.client.Do(request))(proxy.t)
	proxy.t.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != status {
		proxy.t.Fatalf("%s %s gives %s, want %d:\n%.2000s",
			request.Method, request.URL, response.Status, status, proxy.readBody(response))
	}
	return response
}

func (proxy proxyClient) get(path string) *http.Response {
	proxy.t.Helper()
	return proxy.send(http.StatusOK, must(http.NewRequest(http.MethodGet, publicURL+path, nil))(proxy.t))
}

func (proxy proxyClient) post(status int, origin, path, mediaType, body string) *http.Response {
	proxy.t.Helper()
	request := must(http.NewRequest(http.MethodPost, publicURL+path, strings.NewReader(body)))(proxy.t)
	request.Header.Set("Origin", origin)
	request.Header.Set("Content-Type", mediaType)
	return proxy.send(status, request)
}

func (proxy proxyClient) readBody(response *http.Response) string {
	proxy.t.Helper()
	return string(must(io.ReadAll(response.Body))(proxy.t))
}

func TestTheDashboardWorksBehindNginx(t *testing.T) {
	const form = "application/x-www-form-urlencoded"
	s := startServer(t, docsCodeBlock(t, "installing.md#Behind a proxy", "yaml"))
	proxy := s.startNginx(t)
	card := "/tasks/" + s.createUnassigned("Reached through a proxy")

	path, public := strings.CutPrefix(s.loginLink, publicURL)
	if !public {
		t.Fatalf("the sign-in link is %s", s.loginLink)
	}
	code := must(url.Parse(path))(t).Query().Get("link")
	wantContains(t, proxy.readBody(proxy.get(path)), code)
	signedIn := proxy.post(http.StatusSeeOther, publicURL, "/login", form, "link="+code)
	wantContains(t, signedIn.Header.Get("Set-Cookie"), "; Secure", "; HttpOnly")
	wantContains(t, proxy.readBody(proxy.get(signedIn.Header.Get("Location"))), "Reached through a proxy")

	// A proxy that buffered responses would never pass on the few bytes of this event stream.
	live := proxy.get("/live")
	wantContains(t, live.Proto, "HTTP/2")
	lines := bufio.NewScanner(live.Body)
	waitForStreamLine := func(line string) {
		t.Helper()
		for lines.Scan() {
			if lines.Text() == line {
				return
			}
		}
		t.Fatalf("the stream ended without %q: %v", line, lines.Err())
	}
	waitForStreamLine(": alive")
	proxy.post(http.StatusForbidden, "https://other.example.com", card+"/comments", form, "body=From+elsewhere")
	proxy.post(http.StatusSeeOther, publicURL, card+"/comments", form, "body=From+afar")
	waitForStreamLine("event: changed-state")

	// The page that shows a message rewrites the cookie. It must stay Secure, although a GET has no Origin header.
	page := proxy.get(card)
	wantContains(t, page.Header.Get("Set-Cookie"), "; Secure")
	wantContains(t, proxy.readBody(page), "From afar")

	var upload bytes.Buffer
	parts := multipart.NewWriter(&upload)
	largest := strings.Repeat("x", int(limit.Attachment))
	file := must(parts.CreateFormFile("file", "large.txt"))(t)
	must(io.WriteString(file, largest))(t)
	noError(t, parts.Close())
	proxy.post(http.StatusSeeOther, publicURL, card+"/attachments", parts.FormDataContentType(), upload.String())
	if got := proxy.readBody(proxy.get("/attachments/1")); got != largest {
		t.Errorf("%d bytes came back, of %d", len(got), len(largest))
	}
}
