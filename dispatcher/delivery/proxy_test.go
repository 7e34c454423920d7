package delivery

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"andon/internal/stream"
)

// newProxyRig returns a rig that asks no name server, and whose first subscription can dial only 127.0.0.1.
// A name that is not in names does not resolve.
func newProxyRig(t *testing.T, names map[string]string) *rig {
	r := newRig(t)
	r.service.lookup = func(_ context.Context, _, host string) (found []netip.Addr, _ error) {
		for address := range strings.FieldsSeq(names[host]) {
			found = append(found, netip.MustParseAddr(address))
		}
		return found, nil
	}
	transport := r.service.callerFor(1).transport
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if !strings.HasPrefix(address, "127.0.0.1:") {
			return nil, errors.New("the test allows no direct call")
		}
		return dial(ctx, network, address)
	}
	return r
}

// The user and password are "andon" and "hunter2-proxy".
const proxyCredentials = "Basic YW5kb246aHVudGVyMi1wcm94eQ=="

// useProxy changes the policy as a reload does. An empty address removes the proxy.
func (r *rig) useProxy(address string) {
	policy := *r.policy
	if address != "" {
		policy.WebhookProxy = must(url.Parse(address))(r.t)
		policy.WebhookProxy.User = url.UserPassword("andon", "hunter2-proxy")
	}
	r.SetPolicy(&policy)
}

func (r *rig) moveTo(address string) {
	r.t.Helper()
	r.apply("billing", stream.Edit(func(s *stream.Settings) error {
		s.URL = address
		return nil
	}, false))
}

func TestAWebhookAndItsProbeGoThroughTheProxyThatIsInForce(t *testing.T) {
	r := newProxyRig(t, nil)
	first, second := r.receiver(nil), r.receiver(nil)
	r.useProxy(first.url)
	secret := r.subscribe("billing", "http://hook.test/in", withReadyURL("http://hook.test/ready")).Secret
	r.wantNothingLost(first, r.emit(1))
	calls := first.seen()
	if len(calls) != 2 || calls[0].RequestURI != "http://hook.test/ready" ||
		calls[1].RequestURI != "http://hook.test/in" ||
		calls[1].Header.Get("Proxy-Authorization") != proxyCredentials || !verifies(t, secret, calls[1]) {
		t.Errorf("the proxy got %+v", calls)
	}

	r.useProxy(second.url)
	r.wantNothingLost(second, r.emit(1))
	r.useProxy("")
	if call := r.testCall("billing"); !strings.Contains(call.Error, "no direct call") {
		t.Errorf("without a proxy, it gives %+v", call)
	}
}

func TestAnHTTPSWebhookGoesThroughATunnelAndItsRefusalIsItsOwn(t *testing.T) {
	r := newProxyRig(t, nil)
	rc := &receiver{handler: responds(500, "bad event")}
	secure := httptest.NewTLSServer(rc)
	t.Cleanup(secure.Close)
	r.service.callerFor(1).transport.TLSClientConfig = secure.Client().Transport.(*http.Transport).TLSClientConfig
	proxy := r.receiver(func(w http.ResponseWriter, _ request) {
		far, err := net.Dial("tcp", secure.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		if near, _, err := http.NewResponseController(w).Hijack(); err == nil {
			defer near.Close()
			_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(near, far) }()
			_, _ = io.Copy(far, near)
		}
	})
	r.useProxy(proxy.url)
	r.subscribe("billing", "https://example.com/in") // The test server's certificate has this name.
	call := r.testCall("billing")
	if call.Class != stream.ClassFailingEvent || proxy.seen()[0].RequestURI != "example.com:443" ||
		rc.seen()[0].Header.Get("Proxy-Authorization") != "" {
		t.Errorf("it gives %+v", call)
	}
}

func TestAProxysOwnFailureIsNotChargedToTheEventAndShowsNoPassword(t *testing.T) {
	r := newProxyRig(t, nil)
	proxy := r.receiver(nil)
	r.useProxy(proxy.url)
	r.subscribe("billing", "http://hook.test/in")
	const echo = "hunter2-proxy " + proxyCredentials
	answers := func(status int, headers string) handler {
		return respondsRaw(fmt.Sprintf("HTTP/1.1 %d %s\r\nConnection: close\r\n%s\r\n%[2]s", status, echo, headers))
	}
	for _, c := range []struct {
		scheme string
		handle handler
		want   stream.Class
		words  string
	}{
		{"http", answers(407, ""), stream.ClassUnavailable, "check the user and password"},
		{"http", answers(500, ""), stream.ClassUnavailable, "the proxy answered HTTP 500"},
		{"http", answers(400, "Via: 1.1 p\r\nX-Squid-Error: ERR 0\r\n"), stream.ClassUnavailable, "the proxy"},
		{"http", answers(500, "Via: 1.1 p\r\nProxy-Status: p; error=x\r\n"), stream.ClassUnavailable, "the proxy"},
		{"http", answers(500, "Via: 1.1 p\r\n"), stream.ClassFailingEvent, "HTTP 500"},
		{"http", answers(422, ""), stream.ClassFailingEvent, "HTTP 422"},
		{"https", answers(407, ""), stream.ClassUnavailable, "check the user and password"},
		{"https", answers(410, ""), stream.ClassUnavailable, "the proxy answered HTTP 410"},
		{"https", respondsRaw(""), stream.ClassUnavailable, "closed early"},
	} {
		proxy.set(c.handle)
		r.moveTo(c.scheme + "://hook.test/in")
		call := r.testCall("billing")
		kept := fmt.Sprint(call)
		if call.Class != c.want || !strings.Contains(call.ErrorSummary, c.words) ||
			strings.Contains(kept, "hunter2") || strings.Contains(kept, "YW5kb24") {
			t.Errorf("%s gives %+v, want %s with %q", c.scheme, call, c.want, c.words)
		}
	}

	closed := httptest.NewServer(nil)
	closed.Close()
	r.useProxy(closed.URL)
	if call := r.testCall("billing"); call.Class != stream.ClassUnavailable ||
		!strings.HasPrefix(call.ErrorSummary, "the proxy cannot be reached") ||
		strings.Contains(call.Error, "hunter2") {
		t.Errorf("a proxy that is down gives %+v", call)
	}
}

// This test asks only which way a call would go, so it dials nothing.
func TestTheProxyIsNotAskedForAMetadataAddressOrForLoopback(t *testing.T) {
	r := newProxyRig(t, map[string]string{
		"link-local.test": "169.254.1.1", "mixed.test": "192.0.2.1 fe80::1", "public.test": "192.0.2.1",
		"localhost": "::ffff:127.0.0.1",
	})
	r.useProxy("http://127.0.0.1:1")
	for want, hosts := range map[string][]string{
		"refused": {
			"link-local.test", "mixed.test", "169.254.1.1", "::ffff:169.254.1.1", "fe80::1%eth0", "169.254.1.1.",
			"2851995905", "0xA9FE0101", "0251.0376.1.1", "169.254.257", "①69。254。1。1", "Metadata.Google.Internal.",
		},
		"direct":  {"localhost", "127.0.0.1", "::1", "0.0.0.0"},
		"proxied": {"public.test", "known-only-to-the-proxy.test", "10.0.0.1", "under_score.test", "3m.test"},
	} {
		for _, host := range hosts {
			got := "proxied"
			if proxy, err := r.service.proxyFor(t.Context(), host); err != nil {
				got = "refused"
			} else if proxy == nil {
				got = "direct"
			}
			if got != want {
				t.Errorf("%s is %s, want %s", host, got, want)
			}
		}
	}
}

func TestARefusedHostAndALoopbackReceiverNeverReachTheProxy(t *testing.T) {
	r := newProxyRig(t, map[string]string{"link-local.test": "169.254.1.1"})
	proxy, local := r.receiver(nil), r.receiver(nil)
	r.useProxy(proxy.url)
	r.subscribe("billing", local.url)
	r.wantNothingLost(local, r.emit(1))
	r.moveTo("http://link-local.test/in")
	if call := r.testCall("billing"); !strings.Contains(call.Error, "never calls") || len(proxy.seen()) > 0 {
		t.Errorf("it gives %+v, and the proxy got %d calls", call, len(proxy.seen()))
	}
}
