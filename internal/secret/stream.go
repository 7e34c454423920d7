package secret

import (
	"bytes"
	"errors"
	"io"
)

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

// FindIn returns a secret that a stream contains, or "" if it contains none.
func (s Set) FindIn(source io.Reader) (string, error) {
	if len(s) == 0 {
		return "", nil
	}
	var window bytes.Buffer
	for {
		_, err := io.CopyN(&window, source, 256<<10)
		for _, value := range s {
			if bytes.Contains(window.Bytes(), []byte(value)) {
				return value, nil
			}
		}
		if errors.Is(err, io.EOF) {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		window.Next(max(0, window.Len()-len(s[0]))) // What remains may be the start of the longest secret.
	}
}
