package rundir

import (
	"os"
	"strconv"
	"sync"
)

// A log is cut into segments, so that its middle can be dropped without moving a byte,
// and a reader's offset stays good while that happens.
const (
	segmentSize  = 1 << 20 // the first segment is always kept
	tailSegments = 7       // and so are this many full ones before the last
)

func (d Dir) segment(n int64) string {
	if n == 0 {
		return d.path("log")
	}
	return d.path("log." + strconv.FormatInt(n, 10))
}

// LogWriter stores a worker's output, keeping its first 1 MiB and its last 7 MiB.
type LogWriter struct {
	mu   sync.Mutex // an agent's stdout and stderr arrive apart
	dir  Dir
	file *os.File
	size int64
}

// LogWriter starts the run's log.
func (d Dir) LogWriter() *LogWriter {
	return &LogWriter{dir: d}
}

// Write stores what it can. After an error, such as a full disk, the next write tries again.
func (w *LogWriter) Write(p []byte) (written int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for written < len(p) && err == nil {
		var n int
		n, err = w.fillSegment(p[written:])
		written += n
	}
	return written, err
}

func (w *LogWriter) fillSegment(p []byte) (int, error) {
	if w.file == nil {
		n := w.size / segmentSize
		file, err := os.OpenFile(w.dir.segment(n), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		if err != nil {
			return 0, err
		}
		w.file = file
		if old := n - tailSegments - 1; old > 0 {
			_ = os.Remove(w.dir.segment(old)) // at worst the log takes more room
		}
	}
	room := int(segmentSize - w.size%segmentSize)
	n, err := w.file.Write(p[:min(len(p), room)])
	w.size += int64(n)
	if n == room {
		err = w.Close()
	}
	return n, err
}

// Close ends the log.
func (w *LogWriter) Close() error {
	file := w.file
	if w.file = nil; file == nil {
		return nil
	}
	return file.Close()
}
