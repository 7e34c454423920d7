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

// Server is the address to call, and the token to call it with.
type Server struct {
	URL, Token string
	MovedTo    string // MovedTo is another address to try if nothing answers at URL.
}

// RunToken returns the token that this process has as a worker, or "".
func RunToken() string {
	return os.Getenv("ANDON_RUN_TOKEN")
}

// Find reads the address and the token from the environment, and whichever is missing from the data folder.
// A worker only ever uses its run token, so that it cannot unblock its own card by mistake.
func Find(homeFlag string) (Server, error) {
	s := Server{
		URL:   strings.TrimRight(strings.TrimSpace(os.Getenv("ANDON_URL")), "/"),
		Token: strings.TrimSpace(cmp.Or(RunToken(), os.Getenv("ANDON_TOKEN"))),
	}
	given, err := url.Parse(s.URL)
	if s.URL != "" && (err != nil || given.Host == "" || (given.Scheme != "http" && given.Scheme != "https")) {
		return Server{}, fmt.Errorf("ANDON_URL %s is not an address such as http://127.0.0.1:7420", text.Quote(s.URL))
	}
	if s.URL != "" && s.Token != "" {
		if binary := os.Getenv("ANDON_BIN"); binary != "" && RunToken() != "" {
			// A worker's environment is fixed, but its server may restart on another address.
			s.MovedTo, _ = config.HomeOfBinary(binary).ServerURL()
		}
		return s, nil
	}

	home, err := config.FindHome(homeFlag)
	if err != nil {
		return Server{}, err
	}
	homeURL, err := home.ServerURL()
	if s.URL == "" {
		if homeURL == "" {
			return s, explainMissing(err, home)
		}
		s.URL = homeURL
	} else if s.URL != homeURL && !isLoopback(given.Hostname()) {
		// This folder's admin token must not be sent to another machine.
		return Server{}, errors.New("ANDON_URL names another machine, so set ANDON_TOKEN too")
	}
	if s.Token == "" {
		s.Token, err = home.AdminToken()
		if err != nil {
			return Server{}, explainMissing(err, home)
		}
	}
	return s, nil
}

// explainMissing turns a missing file in the data folder into an error that says that no server has run there.
func explainMissing(err error, home config.Home) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: none has run in %s", ErrUnreachable, home)
	}
	return err
}

func isLoopback(host string) bool {
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
