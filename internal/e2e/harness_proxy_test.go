package e2e

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
)

// startProxy puts a handler in front of the server, and returns its address. That is another port of the same host,
// so a browser has the sign-in cookie there, but none of the scripts in its cache.
func (s *server) startProxy(handle func(w http.ResponseWriter, r *http.Request, forward http.Handler)) string {
	s.t.Helper()
	target := must(url.Parse(s.url()))(s.t)
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle(w, r, forward)
	}))
	noError(s.t, proxy.Listener.Close())
	proxy.Listener = must(net.Listen("tcp", net.JoinHostPort(target.Hostname(), "0")))(s.t)
	proxy.Start()
	s.t.Cleanup(proxy.Close)
	return proxy.URL
}
