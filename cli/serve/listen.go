package serve

import (
	"fmt"
	"net"
	"net/url"

	"andon/internal/config"
)

// listen opens the address. For port 0 it tries the last server's port first,
// because that server's workers and open pages know no other.
func listen(home config.Home, address string) (net.Listener, error) {
	if host, port, _ := net.SplitHostPort(address); port == "0" {
		last, _ := home.ServerURL()
		if u, err := url.Parse(last); err == nil && u.Port() != "" {
			if listener, err := net.Listen("tcp", net.JoinHostPort(host, u.Port())); err == nil {
				return listener, nil
			}
		}
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --addr, such as 127.0.0.1:0 for any free port", err)
	}
	return listener, nil
}

// localURL is where programs on this machine reach a listener.
func localURL(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}
