package worktree

import (
	"os"
	"strings"
	"testing"
	"time"
)

// stallingWriter pauses at its first write, for longer than a command's pipes are kept open after it has exited.
type stallingWriter struct {
	received int
}

func (w *stallingWriter) Write(p []byte) (int, error) {
	if w.received == 0 {
		time.Sleep(2 * stopGrace)
	}
	w.received += len(p)
	return len(p), nil
}

func TestASlowReaderGetsAllOfACommandsOutput(t *testing.T) {
	t.Parallel()
	const size = 48 << 10 // This fits in a pipe, and takes more than one read.
	var out stallingWriter
	r := Git{Env: os.Environ()}.at(t.TempDir()).reading(strings.NewReader(strings.Repeat("x", size)))
	if err := r.exec(t.Context(), &out, "cat", "cat", nil); err != nil || out.received != size {
		t.Errorf("it has read %d of %d bytes, and the error is %v", out.received, size, err)
	}
}
