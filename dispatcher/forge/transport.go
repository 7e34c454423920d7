package forge

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// newTransport reads its settings from env, because a keeper's own environment is empty.
func newTransport(env []string) (*http.Transport, error) {
	variables := map[string]string{}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	proxies := httpproxy.Config{
		HTTPProxy:  cmp.Or(variables["http_proxy"], variables["HTTP_PROXY"]),
		HTTPSProxy: cmp.Or(variables["https_proxy"], variables["HTTPS_PROXY"]),
		NoProxy:    cmp.Or(variables["no_proxy"], variables["NO_PROXY"]),
	}
	proxyFor := proxies.ProxyFunc()
	transport := &http.Transport{Proxy: func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) }}

	if path := cmp.Or(variables["GIT_SSL_CAINFO"], variables["SSL_CERT_FILE"]); path != "" {
		certificates, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("the profile's file of certificates cannot be read: %w", err)
		}
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(certificates)
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return transport, nil
}

const maxRedirects = 5

// checkRedirect follows the redirect of a renamed repository. It follows none that would take the token to another
// server, or turn a POST into a GET.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	sameServer := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	if !sameServer || next.Method != first.Method || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}
