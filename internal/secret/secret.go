// Package secret finds the secrets in an environment and masks them in text.
package secret

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// Placeholder replaces each secret.
const Placeholder = "[masked]"

// minLength is the length of the shortest secret. Masking shorter values would hide ordinary words.
const minLength = 8

// Set holds values that must not be shown, longest first.
type Set []string

// FromEnv returns the secrets among NAME=value pairs: the values whose names suggest a secret, or are listed.
func FromEnv(env, listed []string) Set {
	var values []string
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if looksSecret(name) || slices.Contains(listed, name) {
			values = append(values, value)
		}
	}
	return NewSet(values...)
}

// NewSet returns the set of those values that are long enough to mask.
func NewSet(values ...string) Set {
	set := slices.DeleteFunc(values, func(value string) bool { return len(value) < minLength })
	slices.SortFunc(set, func(a, b string) int { return len(b) - len(a) })
	return set
}

func looksSecret(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// Mask replaces every secret in text.
func (s Set) Mask(text string) string {
	masked, _ := s.mask([]byte(text), len(text))
	return string(masked)
}

// mask replaces the secrets that start before end, and also returns the rest of data, which it has not examined.
func (s Set) mask(data []byte, end int) (masked, rest []byte) {
	at := 0
	for at < end {
		start, length := s.findFirst(data[at:])
		if length == 0 || at+start >= end {
			return append(masked, data[at:end]...), data[end:]
		}
		masked = append(masked, data[at:at+start]...)
		masked = append(masked, Placeholder...)
		at += start + length
	}
	return masked, data[at:]
}

// findFirst finds the earliest secret in data, preferring the longest. The length is 0 if there is none.
func (s Set) findFirst(data []byte) (start, length int) {
	start = len(data)
	for _, value := range s {
		within := data[:min(len(data), start+len(value)-1)]
		if i := bytes.Index(within, []byte(value)); i >= 0 {
			start = i
			length = len(value)
		}
	}
	return start, length
}

// partialStart returns the offset of the longest suffix of data that is an incomplete secret, or else len(data).
func (s Set) partialStart(data []byte) int {
	from := len(data)
	for _, value := range s {
		for i := max(0, len(data)-len(value)+1); i < from; i++ {
			if tail := data[i:]; value[:len(tail)] == string(tail) {
				from = i
			}
		}
	}
	return from
}

// Writer masks a stream, in which a secret may be split across writes.
type Writer struct {
	set     Set
	out     io.Writer
	pending []byte
}

// Writer returns a writer that passes masked text on to out. Flush it at the end.
func (s Set) Writer(out io.Writer) *Writer {
	return &Writer{set: s, out: out}
}

func (w *Writer) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	return len(p), w.writeUpTo(w.set.partialStart(w.pending))
}

// Pending returns the text that Flush would write.
func (w *Writer) Pending() string {
	return w.set.Mask(string(w.pending))
}

// Flush writes the text that was held back because a secret might have followed.
func (w *Writer) Flush() error {
	return w.writeUpTo(len(w.pending))
}

func (w *Writer) writeUpTo(end int) error {
	masked, rest := w.set.mask(w.pending, end)
	w.pending = append(w.pending[:0], rest...)
	_, err := w.out.Write(masked)
	return err
}

// Reader returns a reader that masks what it reads from source.
func (s Set) Reader(source io.Reader) io.Reader {
	r := &reader{source: source}
	r.masked = s.Writer(&r.ready)
	return r
}

type reader struct {
	source io.Reader
	masked *Writer
	ready  bytes.Buffer
	err    error
}

func (r *reader) Read(p []byte) (int, error) {
	for r.ready.Len() == 0 && r.err == nil {
		_, r.err = io.CopyN(r.masked, r.source, 32<<10)
		if r.err != nil {
			_ = r.masked.Flush() // Writing to a buffer cannot fail.
		}
	}
	if r.ready.Len() == 0 {
		return 0, r.err
	}
	return r.ready.Read(p)
}
