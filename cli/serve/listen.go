package serve

import (
	"fmt"
	"net"
	"net/url"

	"andon/internal/config"
)

// listen opens the address. For port 0 it tries the last server's port first,
// because that server's workers and open pages still use it.
func listen(home config.Home, address string) (net.Listener, error) {
	host, port, _ := net.SplitHostPort(address)
	if last := lastPort(home); port == "0" && last != "" {
		if listener, err := net.Listen("tcp", net.JoinHostPort(host, last)); err == nil {
			return listener, nil
		}
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --addr, such as 127.0.0.1:0 for any free port", err)
	}
	return listener, nil
}

// lastPort returns the port on which the folder's last server listened, or "".
func lastPort(home config.Home) string {
	address, _ := home.ServerURL()
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Port()
}

// localURL is where programs on this machine reach a listener.
func localURL(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}
