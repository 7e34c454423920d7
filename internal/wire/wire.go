// Package wire holds the JSON shapes that the API and its client share.
// Absent values are null, empty lists are [], and times are whole Unix seconds.
package wire

import (
	"encoding/json"
	"io"
	"time"
)

// Prefix is the start of every path of the API.
const Prefix = "/api/v1"

// These are Andon's own HTTP headers.
const (
	// RequestIDHeader identifies a write, so that it is applied only once however often it is sent.
	RequestIDHeader = "Andon-Request-Id"
	// LogOffsetHeader is the offset at which the next read of a log starts.
	LogOffsetHeader = "Andon-Log-Offset"
	// RunOpenHeader is "true" while the run is open, which means that its log may still grow.
	RunOpenHeader = "Andon-Run-Open"
)

// Page is one page of a list.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"The cursor of the next page, or null on the last page."`
}

// Problem is the body of an error response, in the format of RFC 9457.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"What happened, and what to do."`
}

func (p *Problem) Error() string { return p.Detail }

// Unix is a time in whole seconds since the Unix epoch.
type Unix int64

// Time returns u as a [time.Time].
func (u Unix) Time() time.Time { return time.Unix(int64(u), 0) }

// NewEncoder returns a JSON encoder that does not escape HTML, so that users' payloads stay as they were written.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
