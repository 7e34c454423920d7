// Package sse writes server-sent events, for the pages and for the API.
package sse

import (
	"fmt"
	"net/http"
	"time"
)

// KeepAlive is how often an idle stream should call [Stream.Ping], so that proxies keep it open.
const KeepAlive = 15 * time.Second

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

// Send writes lines such as "event: changed" as one message. No line may contain a line break.
func (s *Stream) Send(lines ...string) error {
	// A blank line ends the message.
	for _, line := range append(lines, "") {
		if _, err := fmt.Fprintln(s.w, line); err != nil {
			return err
		}
	}
	return s.control.Flush()
}

// Ping writes a comment, which clients ignore.
func (s *Stream) Ping() error {
	return s.Send(": alive")
}
