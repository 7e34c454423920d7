package client

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"strings"

	"andon/internal/config"
	"andon/internal/text"
)

// Server is where to call, and as whom.
type Server struct {
	URL, Token string
	MovedTo    string // where else to look, if nothing answers at URL
}

// RunToken returns the token that this process has as a worker, or "".
func RunToken() string {
	return os.Getenv("ANDON_RUN_TOKEN")
}

// Find takes the server from the environment, and what that lacks from the data folder.
// A worker only ever uses its run token, so that it cannot unblock its own card by mistake.
func Find(homeFlag string) (Server, error) {
	s := Server{
		URL:   strings.TrimRight(strings.TrimSpace(os.Getenv("ANDON_URL")), "/"),
		Token: strings.TrimSpace(cmp.Or(RunToken(), os.Getenv("ANDON_TOKEN"))),
	}
	given, err := url.Parse(s.URL)
	if s.URL != "" && (err != nil || given.Host == "" || (given.Scheme != "http" && given.Scheme != "https")) {
		return s, fmt.Errorf("ANDON_URL %s is not an address such as http://127.0.0.1:7420", text.Quote(s.URL))
	}
	if s.URL != "" && s.Token != "" {
		if binary := os.Getenv("ANDON_BIN"); binary != "" && RunToken() != "" {
			// A worker's environment is fixed, but its server may come back on another address.
			s.MovedTo, _ = config.HomeOfBinary(binary).ServerURL()
		}
		return s, nil
	}

	home, err := config.FindHome(homeFlag)
	if err != nil {
		return s, err
	}
	own, err := home.ServerURL()
	if s.URL != "" && s.URL != own && !isLoopback(given.Hostname()) {
		return s, errors.New("ANDON_URL names another machine, so set ANDON_TOKEN too")
	}
	if s.URL = cmp.Or(s.URL, own); s.URL != "" {
		if err = nil; s.Token == "" {
			s.Token, err = home.AdminToken()
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return s, fmt.Errorf("%w: none has run in %s", ErrUnreachable, home)
	}
	return s, err
}

func isLoopback(host string) bool {
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
