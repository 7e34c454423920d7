package delivery

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/idna"

	"andon/internal/stream"
)

// This file sends webhooks through server.webhook_proxy. The proxy makes the connection, so the dialer's check sees
// only the proxy's address. The receiver's host is therefore checked before each request.

// maxLookupTime keeps a machine that can reach nothing but its proxy from waiting for a name server on each call.
const maxLookupTime = 2 * time.Second

var errForbiddenAddress = errors.New("that is a link-local or cloud metadata address, which Andon never calls")

// lookupFunc resolves a host's name, as [net.Resolver.LookupNetIP] does.
type lookupFunc func(ctx context.Context, network, host string) ([]netip.Addr, error)

// proxyFor returns the proxy through which to call a host, or nil to call it directly.
// A host on loopback is called directly, because the proxy would take that address for its own machine.
func (s *Service) proxyFor(ctx context.Context, host string) (*url.URL, error) {
	proxy := s.store.Policy().WebhookProxy
	if proxy == nil {
		return nil, nil
	}
	addresses, err := s.resolve(ctx, host)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !stream.Dialable(a) }):
		return nil, errForbiddenAddress
	case slices.ContainsFunc(addresses, func(a netip.Addr) bool { return a.IsLoopback() || a.Unmap().IsUnspecified() }):
		return nil, nil
	default:
		return proxy, nil
	}
}

// resolve returns a host's addresses as this machine sees them. It returns none for a name that only the proxy knows.
func (s *Service) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	// The request names the host in this form, in which characters such as ① have become the plain ones.
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	if stream.MayHideMetadata(host) {
		return nil, errors.New("that host could be a cloud metadata address, so Andon does not ask the proxy for it")
	}
	limit := maxLookupTime
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	addresses, _ := s.lookup(ctx, "ip", host)
	return addresses, nil
}

type proxyKey struct{}

// withProxy tells the transport which proxy was chosen for a request. It may be nil.
func withProxy(ctx context.Context, proxy *url.URL) context.Context {
	return context.WithValue(ctx, proxyKey{}, proxy)
}

func chosenProxy(r *http.Request) (*url.URL, error) {
	proxy, _ := r.Context().Value(proxyKey{}).(*url.URL)
	return proxy, nil
}

// proxyRefusal is the status of a proxy's own answer. Its words are dropped, because they may quote the credentials.
type proxyRefusal int

func (status proxyRefusal) Error() string {
	if status == http.StatusProxyAuthRequired {
		return "the proxy answered HTTP 407: check the user and password in server.webhook_proxy"
	}
	return fmt.Sprintf("the proxy answered HTTP %d", int(status))
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode != http.StatusOK {
		return proxyRefusal(response.StatusCode)
	}
	return nil
}

// isProxysOwn reports whether a failure that came through a proxy, and not through a tunnel, is the proxy's own answer.
// A proxy must add Via to what it forwards. Those that add it to their own errors too mark these with another header.
func isProxysOwn(response *http.Response) bool {
	status, header := response.StatusCode, response.Header
	marked := header.Get("X-Squid-Error") != "" || strings.Contains(header.Get("Proxy-Status"), "error=")
	forwarded := header.Get("Via") != ""
	return status == http.StatusProxyAuthRequired || (status >= 400 && marked) || (status >= 500 && !forwarded)
}
