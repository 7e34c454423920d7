package client

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestOnlyASlowCallOutlastsTheResponseTimeout(t *testing.T) {
	transport := httpClient.Transport.(*http.Transport)
	original := transport.ResponseHeaderTimeout
	defer func() { transport.ResponseHeaderTimeout = original }()
	transport.ResponseHeaderTimeout = time.Millisecond

	arrived := make(chan struct{}, 2)
	release := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		arrived <- struct{}{}
		<-release
		w.WriteHeader(http.StatusNoContent)
	}))
	defer server.Close()
	call := func(slow bool) error {
		c := Client{Find: func() (Server, error) { return Server{URL: server.URL}, nil }}
		_, _, err := Do[any](t.Context(), &c, Request{Method: http.MethodPost, Slow: slow})
		return err
	}

	slow := make(chan error)
	go func() { slow <- call(true) }()
	<-arrived
	if err := call(false); !errors.Is(err, ErrUnreachable) {
		t.Errorf("an ordinary call gives %v", err)
	}
	close(release)
	if err := <-slow; err != nil {
		t.Errorf("a slow call gives %v", err)
	}
}

func TestEveryCallGivesUpOnAServerThatNeverAgreesOnTLS(t *testing.T) {
	// The system accepts connections for this listener, and nothing ever answers them.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	c := Client{Find: func() (Server, error) { return Server{URL: "https://" + silent.Addr().String()}, nil }}
	for _, client := range []*http.Client{httpClient, slowClient} {
		transport := client.Transport.(*http.Transport)
		original := transport.TLSHandshakeTimeout
		transport.TLSHandshakeTimeout /= 1000
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		_, _, err := Do[any](ctx, &c, Request{Method: http.MethodGet, Slow: client == slowClient})
		cancel()
		transport.TLSHandshakeTimeout = original
		if !errors.Is(err, ErrUnreachable) {
			t.Errorf("the call gives %v", err)
		}
	}
}
