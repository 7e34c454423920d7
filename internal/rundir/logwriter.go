package rundir

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
)

// A log is split into segment files, so that its middle can be dropped without moving any data, and without
// invalidating a reader's offset. The first and last segments are kept, with tailSegments full ones before the last.
const (
	segmentSize  = 1 << 20
	tailSegments = 7
)

func (d Dir) segment(n int64) string {
	if n == 0 {
		return d.path("log")
	}
	return d.path("log." + strconv.FormatInt(n, 10))
}

// LogWriter stores a worker's output, keeping its first 1 MiB and its last 7 MiB.
type LogWriter struct {
	mu   sync.Mutex // An agent's stdout and stderr are written by different goroutines.
	dir  Dir
	file *os.File
	size int64
	// lost counts the bytes that could not be stored since the last write that succeeded.
	lost int
}

// LogWriter starts the run's log.
func (d Dir) LogWriter() *LogWriter {
	return &LogWriter{dir: d}
}

// Write stores what it can. After an error, such as a full disk, the next write tries again,
// and starts with a note of how much was lost.
func (w *LogWriter) Write(p []byte) (n int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err = w.noteLoss(); err == nil {
		n, err = w.store(p)
	}
	w.lost += len(p) - n
	return n, err
}

func (w *LogWriter) noteLoss() error {
	if w.lost == 0 {
		return nil
	}
	_, err := w.store(fmt.Appendf(nil, "\n[andon: %d bytes of output could not be stored here]\n", w.lost))
	if err == nil {
		w.lost = 0
	}
	return err
}

func (w *LogWriter) store(p []byte) (int, error) {
	written := 0
	for written < len(p) {
		n, err := w.fillSegment(p[written:])
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// fillSegment writes as much of p as fits in the current segment.
func (w *LogWriter) fillSegment(p []byte) (int, error) {
	if w.file == nil {
		n := w.size / segmentSize
		file, err := os.OpenFile(w.dir.segment(n), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		if err != nil {
			return 0, err
		}
		w.file = file
		if old := n - tailSegments - 1; old > 0 {
			_ = os.Remove(w.dir.segment(old)) // If this fails, the log only takes more space.
		}
	}
	room := int(segmentSize - w.size%segmentSize)
	n, err := w.file.Write(p[:min(len(p), room)])
	w.size += int64(n)
	if n == room {
		err = w.closeSegment()
	}
	return n, err
}

// RestartIfDeleted begins the log again if its files have been deleted.
func (w *LogWriter) RestartIfDeleted() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.size == 0 || !w.dir.lacks("log") {
		return
	}
	_ = w.closeSegment() // Nothing can be saved of a deleted file.
	w.size = 0
	_, _ = w.fillSegment([]byte("[andon: the log up to here was deleted while the run was open]\n"))
}

// Close notes any output that was lost at the end, and closes the log.
func (w *LogWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	noteErr := w.noteLoss()
	return errors.Join(noteErr, w.closeSegment())
}

func (w *LogWriter) closeSegment() error {
	if w.file == nil {
		return nil
	}
	err := w.file.Close()
	w.file = nil
	return err
}
