package serve

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipeListener accepts connections that are in memory, because a fake clock stands still while a socket is read.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	conn, open := <-l
	if !open {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (l pipeListener) Close() error {
	close(l)
	return nil
}

func (pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

const bodySize = 100 << 10

func testRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("/upload", func(w http.ResponseWriter, r *http.Request) {
		n, err := io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, n, err)
	})
	routes.HandleFunc("/refuse", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	})
	routes.HandleFunc("/download", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat("x", bodySize))
	})
	routes.HandleFunc("/long", func(w http.ResponseWriter, r *http.Request) {
		for range 2 { // The second pass reads a body that has already ended.
			_, _ = io.Copy(io.Discard, r.Body)
			time.Sleep(time.Hour)
			fmt.Fprint(w, r.Context().Err())
			_ = http.NewResponseController(w).Flush()
		}
	})
	return routes
}

// onFakeClock sends the start of a request, and then lets the test act as its client.
// The channel is closed when the server closes the connection.
func onFakeClock(t *testing.T, path string, size int, test func(*testing.T, net.Conn, <-chan struct{})) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		closed := make(chan struct{})
		server := newServer(testRoutes())
		server.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				close(closed)
			}
		}
		listener := make(pipeListener)
		go func() { _ = server.Serve(deadlineListener{listener}) }()
		client, accepted := net.Pipe()
		listener <- accepted
		fmt.Fprintf(client, "POST %s HTTP/1.1\r\nHost: board\r\nContent-Length: %d\r\n\r\n", path, size)
		test(t, client, closed)
		server.Close()
		time.Sleep(time.Second) // The server lingers on a connection that it has refused.
	})
}

func wantResponse(t *testing.T, client io.Reader, want string) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(client), nil)
	if err != nil {
		t.Errorf("there is no response: %v", err)
		return
	}
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); string(got) != want || err != nil {
		t.Errorf("the response has %d bytes, %.40q, and the error %v", len(got), got, err)
	}
}

func TestAClientThatStallsIsDisconnected(t *testing.T) {
	for name, c := range map[string]struct {
		path    string
		size    int
		trickle bool
	}{
		"in an upload":                {path: "/upload", size: bodySize},
		"in an upload that trickles":  {path: "/upload", size: bodySize, trickle: true},
		"in a body that nobody reads": {path: "/refuse", size: bodySize},
		"in a download":               {path: "/download"},
		"before a short response":     {path: "/refuse"},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, c.path, c.size, func(t *testing.T, client net.Conn, closed <-chan struct{}) {
				if c.size > 0 {
					go func() { _, _ = io.Copy(io.Discard, client) }()
				}
				for range 15 {
					time.Sleep(10 * time.Second)
					if c.trickle {
						fmt.Fprint(client, "x")
					}
				}
				select {
				case <-closed:
				default:
					t.Error("it is still connected")
				}
			})
		})
	}
}

func TestAnUploadThatStallsIsNotAnsweredWithSuccess(t *testing.T) {
	onFakeClock(t, "/upload", bodySize, func(t *testing.T, client net.Conn, _ <-chan struct{}) {
		if response, _ := io.ReadAll(client); len(response) > 0 {
			t.Errorf("the response is %q", response)
		}
	})
}

func TestASlowUploadIsNotCut(t *testing.T) {
	onFakeClock(t, "/upload", bodySize, func(t *testing.T, client net.Conn, _ <-chan struct{}) {
		for range bodySize >> 10 {
			time.Sleep(50 * time.Second)
			fmt.Fprint(client, strings.Repeat("x", 1<<10))
		}
		wantResponse(t, client, fmt.Sprint(bodySize, nil))
	})
}

type slowReader struct{ io.Reader }

func (r slowReader) Read(p []byte) (int, error) {
	time.Sleep(50 * time.Second)
	return r.Reader.Read(p[:min(len(p), 1<<10)])
}

func TestASlowDownloadIsNotCut(t *testing.T) {
	onFakeClock(t, "/download", 0, func(t *testing.T, client net.Conn, _ <-chan struct{}) {
		wantResponse(t, slowReader{client}, strings.Repeat("x", bodySize))
	})
}

func TestALongRequestAndAQuietStreamAreNotCut(t *testing.T) {
	for _, body := range []string{"", "{}"} {
		onFakeClock(t, "/long", len(body), func(t *testing.T, client net.Conn, _ <-chan struct{}) {
			fmt.Fprint(client, body)
			wantResponse(t, client, "<nil><nil>")
		})
	}
}
