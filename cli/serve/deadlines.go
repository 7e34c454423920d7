package serve

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

// The server limits how long a client may stall, and not how long a request may take. So it cuts no slow upload or
// download, no stream of events and no long backup.
const (
	// stallTimeout is how long the server waits for a client to send or to take more data.
	stallTimeout = time.Minute
	// minBodyProgress is how much of a request's body must arrive in that time, so that a trickle is a stall too.
	minBodyProgress = 1 << 10
)

// newServer returns a server that disconnects a client whose request stalls. Give it a [deadlineListener], which does
// the same for a response.
func newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           withBodyDeadline(handler),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
}

// withBodyDeadline makes a read of a request's body fail once the client has stalled.
func withBodyDeadline(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Body == http.NoBody {
			next.ServeHTTP(w, r)
			return
		}
		body := &deadlineBody{ReadCloser: r.Body, control: http.NewResponseController(w)}
		// When the response starts, and when the handler returns, net/http reads what the handler has left unread.
		body.setDeadline()
		defer body.setDeadline()
		// The request is copied, because net/http still needs the original's body.
		copied := *r
		copied.Body = body
		next.ServeHTTP(w, &copied)
		if body.stalled {
			// The handler may have taken the client for gone and written nothing, which would be sent as a 200.
			panic(http.ErrAbortHandler)
		}
	})
}

type deadlineBody struct {
	io.ReadCloser
	control *http.ResponseController
	ended   bool
	stalled bool
	// received and waited start again from zero each time that minBodyProgress has arrived.
	received int
	waited   time.Duration
}

// setDeadline does nothing once the body has ended, because a deadline that passed then would cancel the request.
func (b *deadlineBody) setDeadline() {
	if !b.ended {
		// This fails only on a closed connection, where the next read fails too.
		_ = b.control.SetReadDeadline(time.Now().Add(stallTimeout - b.waited))
	}
}

func (b *deadlineBody) Read(p []byte) (int, error) {
	b.setDeadline()
	started := time.Now()
	n, err := b.ReadCloser.Read(p)
	b.ended = b.ended || errors.Is(err, io.EOF)
	b.stalled = b.stalled || errors.Is(err, os.ErrDeadlineExceeded)
	b.waited += time.Since(started)
	b.received += n
	if b.received >= minBodyProgress {
		b.received = 0
		b.waited = 0
	}
	return n, err
}

type deadlineListener struct{ net.Listener }

func (l deadlineListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return deadlineConn{conn}, nil
}

// deadlineConn makes a write fail once the client has stalled. This is done below net/http, because only there can a
// write continue after its deadline. A large socket buffer can block a write for minutes while the client reads.
type deadlineConn struct{ net.Conn }

func (c deadlineConn) Write(p []byte) (int, error) {
	written := 0
	for first := true; ; first = false {
		if err := c.SetWriteDeadline(time.Now().Add(stallTimeout)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(p[written:])
		written += n
		// A later attempt fills the room that the client made during the one before. If there is none, it has stalled.
		if !errors.Is(err, os.ErrDeadlineExceeded) || (n == 0 && !first) {
			return written, err
		}
	}
}

// CloseWrite lets net/http end a connection without a reset, which could cost the client the last response.
func (c deadlineConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
