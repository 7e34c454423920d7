// Package secret finds the secrets in an environment and masks them in text.
package secret

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// Mark stands where a secret stood.
const Mark = "[masked]"

// Shorter values would mask ordinary words.
const minLength = 8

// Set holds values that must not be shown, longest first.
type Set []string

// In returns the secrets among NAME=value pairs: those that look like one by name, and those listed.
func In(env, listed []string) Set {
	var values []string
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); looksSecret(name) || slices.Contains(listed, name) {
			values = append(values, value)
		}
	}
	return Of(values...)
}

// Of returns the set of those values that are long enough to mask.
func Of(values ...string) Set {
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

// mask replaces the secrets that start before end, and returns what is left of data after them.
func (s Set) mask(data []byte, end int) (masked, rest []byte) {
	at := 0
	for at < end {
		start, length := s.first(data[at:])
		if length == 0 || at+start >= end {
			return append(masked, data[at:end]...), data[end:]
		}
		masked = append(append(masked, data[at:at+start]...), Mark...)
		at += start + length
	}
	return masked, data[at:]
}

// first finds the earliest secret in data, and of those that start there the longest.
func (s Set) first(data []byte) (start, length int) {
	start = len(data)
	for _, value := range s {
		within := data[:min(len(data), start+len(value)-1)]
		if i := bytes.Index(within, []byte(value)); i >= 0 {
			start, length = i, len(value)
		}
	}
	return start, length
}

// undecided returns where the end of data may be the start of a secret, or len(data).
func (s Set) undecided(data []byte) int {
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

// Writer masks a stream, in which a secret may be split over writes.
type Writer struct {
	set  Set
	out  io.Writer
	held []byte
}

// Writer returns a writer that passes masked text on to out. Flush it at the end.
func (s Set) Writer(out io.Writer) *Writer {
	return &Writer{set: s, out: out}
}

func (w *Writer) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	return len(p), w.release(w.set.undecided(w.held))
}

// Held returns the text that Flush would write.
func (w *Writer) Held() string {
	return w.set.Mask(string(w.held))
}

// Flush writes the text that was held back because a secret might have followed.
func (w *Writer) Flush() error {
	return w.release(len(w.held))
}

func (w *Writer) release(end int) error {
	masked, rest := w.set.mask(w.held, end)
	w.held = append(w.held[:0], rest...)
	_, err := w.out.Write(masked)
	return err
}

// Reader returns a reader of the masked content of another.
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
		if _, r.err = io.CopyN(r.masked, r.source, 32<<10); r.err != nil {
			_ = r.masked.Flush() // a buffer takes it all
		}
	}
	if r.ready.Len() == 0 {
		return 0, r.err
	}
	return r.ready.Read(p)
}
