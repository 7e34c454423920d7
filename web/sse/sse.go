// Package sse writes server-sent events, for the pages and for the API.
package sse

import (
	"fmt"
	"net/http"
	"time"
)

// KeepAlive is how often an idle stream should speak, so that proxies leave it open.
const KeepAlive = 15 * time.Second

// A reader that takes nothing for this long has gone. It can come back where it left off.
const writeLimit = time.Minute

// Stream is one open response.
type Stream struct {
	w       http.ResponseWriter
	control *http.ResponseController
}

// Open starts the response, and tells proxies not to buffer it.
func Open(w http.ResponseWriter) *Stream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	return &Stream{w: w, control: http.NewResponseController(w)}
}

// Send writes lines such as "event: changed" as one message. No line may hold a line end.
func (s *Stream) Send(lines ...string) error {
	_ = s.control.SetWriteDeadline(time.Now().Add(writeLimit)) // not every writer has deadlines
	for _, line := range append(lines, "") {
		if _, err := fmt.Fprintln(s.w, line); err != nil {
			return err
		}
	}
	return s.control.Flush()
}

// Ping writes a comment, which readers ignore.
func (s *Stream) Ping() error {
	return s.Send(": alive")
}
