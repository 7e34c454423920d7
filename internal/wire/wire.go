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

// Headers of Andon's own.
const (
	// RequestIDHeader names a write, so that it happens once however often it is sent.
	RequestIDHeader = "Andon-Request-Id"
	// LogOffsetHeader says where the next read of a log starts.
	LogOffsetHeader = "Andon-Log-Offset"
	// RunOpenHeader is true while a log may still grow.
	RunOpenHeader = "Andon-Run-Open"
)

// Page is part of a list.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"The cursor of the next page, or null on the last."`
}

// Problem is an error, as RFC 9457 describes it.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"What happened, and what to do."`
}

func (p *Problem) Error() string { return p.Detail }

// Unix is a time in whole seconds.
type Unix int64

// Time converts it.
func (u Unix) Time() time.Time { return time.Unix(int64(u), 0) }

func unix(t time.Time) Unix { return Unix(t.Unix()) }

func unixOrNull(t time.Time) *Unix {
	if t.IsZero() {
		return nil
	}
	return new(unix(t))
}

// OrNull returns nil for a zero value.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrZero returns the zero value for nil.
func OrZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

// List converts each item, and never returns nil.
func List[From, To any](items []From, convert func(From) To) []To {
	list := make([]To, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

// Clearable is a field of a patch that can be left out, set, or cleared with null.
type Clearable[T any] struct {
	Sent  bool
	Value *T
}

// Set returns a field that sets a value, or clears it if that is nil.
func Set[T any](value *T) Clearable[T] {
	return Clearable[T]{Sent: true, Value: value}
}

// MarshalJSON writes the value or null. With omitzero, a field that was not set is left out.
func (c Clearable[T]) MarshalJSON() ([]byte, error) {
	return json.Marshal(c.Value)
}

// UnmarshalJSON is called only for a key that is there.
func (c *Clearable[T]) UnmarshalJSON(data []byte) error {
	c.Sent = true
	return json.Unmarshal(data, &c.Value)
}

// NewEncoder writes JSON that leaves users' payloads as they wrote them.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
