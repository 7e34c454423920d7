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

// One process, with every file in the test's folder.
const nginxConf = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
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

// proxyClient keeps cookies as a browser does. Its every connection goes to nginx.
type proxyClient struct {
	t      *testing.T
	client *http.Client
}

func (s *server) startNginx(t *testing.T) proxyClient {
	t.Helper()
	nginx := requireProgram(t, "install it, for example with `apt-get install nginx`", "nginx", "/usr/sbin/nginx")
	free := must(net.Listen("tcp", s.loopbackHost()+":0"))(t)
	noError(t, free.Close())
	dir, address := t.TempDir(), free.Addr().String()
	roots := writeCertificate(t, dir)
	block := docsCodeBlock(t, "installing.md", "nginx", "443", address, "/etc/ssl/andon", dir, "http://127.0.0.1:7420", s.url())
	noError(t, os.WriteFile(dir+"/andon.conf", []byte(block), 0o600))
	noError(t, os.WriteFile(dir+"/nginx.conf", []byte(nginxConf), 0o600))
	startDaemon(t, nginx, "-p", dir, "-c", dir+"/nginx.conf", "-e", "stderr")

	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", address) }
	eventually(t, "nginx listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return proxyClient{t, &http.Client{
		Transport:     &http.Transport{DialContext: dial, TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Jar:           must(cookiejar.New(nil))(t),
		Timeout:       waitTimeout,
	}}
}

func (v proxyClient) send(status int, request *http.Request) *http.Response {
	v.t.Helper()
	response := must(v.client.Do(request))(v.t)
	v.t.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != status {
		v.t.Fatalf("%s %s gives %s, want %d:\n%.2000s", request.Method, request.URL, response.Status, status, v.readBody(response))
	}
	return response
}

func (v proxyClient) get(path string) *http.Response {
	v.t.Helper()
	return v.send(http.StatusOK, must(http.NewRequest(http.MethodGet, publicURL+path, nil))(v.t))
}

func (v proxyClient) post(status int, origin, path, mediaType, body string) *http.Response {
	v.t.Helper()
	request := must(http.NewRequest(http.MethodPost, publicURL+path, strings.NewReader(body)))(v.t)
	request.Header.Set("Origin", origin)
	request.Header.Set("Content-Type", mediaType)
	return v.send(status, request)
}

func (v proxyClient) readBody(response *http.Response) string {
	v.t.Helper()
	return string(must(io.ReadAll(response.Body))(v.t))
}

func TestTheDashboardWorksBehindNginx(t *testing.T) {
	const form = "application/x-www-form-urlencoded"
	s := startServer(t, docsCodeBlock(t, "installing.md", "yaml"))
	v := s.startNginx(t)
	card := "/tasks/" + s.createUnassigned("Reached through a proxy")

	path, public := strings.CutPrefix(s.loginLink, publicURL)
	if !public {
		t.Fatalf("the sign-in link is %s", s.loginLink)
	}
	code := must(url.Parse(path))(t).Query().Get("link")
	wantContains(t, v.readBody(v.get(path)), code)
	signedIn := v.post(http.StatusSeeOther, publicURL, "/login", form, "link="+code)
	wantContains(t, signedIn.Header.Get("Set-Cookie"), "; Secure", "; HttpOnly")
	wantContains(t, v.readBody(v.get(signedIn.Header.Get("Location"))), "Reached through a proxy")

	// A proxy that buffered would hold these few bytes back for good.
	live := v.get("/live")
	wantContains(t, live.Proto, "HTTP/2")
	lines := bufio.NewScanner(live.Body)
	hear := func(line string) {
		t.Helper()
		for lines.Scan() {
			if lines.Text() == line {
				return
			}
		}
		t.Fatalf("the stream ended without %q: %v", line, lines.Err())
	}
	hear(": alive")
	v.post(http.StatusForbidden, "https://other.example.com", card+"/comments", form, "body=From+elsewhere")
	v.post(http.StatusSeeOther, publicURL, card+"/comments", form, "body=From+afar")
	hear("event: changed-state")

	// The page that shows a message rewrites the cookie, and a GET has no Origin to go by.
	page := v.get(card)
	wantContains(t, page.Header.Get("Set-Cookie"), "; Secure")
	wantContains(t, v.readBody(page), "From afar")

	var upload bytes.Buffer
	parts, largest := multipart.NewWriter(&upload), strings.Repeat("x", int(limit.Attachment))
	must(io.WriteString(must(parts.CreateFormFile("file", "large.txt"))(t), largest))(t)
	noError(t, parts.Close())
	v.post(http.StatusSeeOther, publicURL, card+"/attachments", parts.FormDataContentType(), upload.String())
	if got := v.readBody(v.get("/attachments/1")); got != largest {
		t.Errorf("%d bytes came back, of %d", len(got), len(largest))
	}
}
