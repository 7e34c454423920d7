package rundir

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// Log is a worker's output as it was at one moment.
type Log struct {
	Size      int64 // Size counts everything that the worker has written, including the part that was dropped.
	WrittenAt time.Time
	dir       Dir
}

// Log returns the run's output so far. A run that has printed nothing has an empty log.
func (d Dir) Log() (Log, error) {
	entries, err := os.ReadDir(string(d))
	if err != nil {
		return Log{}, ignoreMissing(err)
	}
	var last int64
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), "log."); ok {
			n, _ := strconv.ParseInt(suffix, 10, 64)
			last = max(last, n)
		}
	}
	info, err := os.Stat(d.segment(last))
	if err != nil {
		return Log{}, ignoreMissing(err)
	}
	return Log{Size: last*segmentSize + info.Size(), WrittenAt: info.ModTime(), dir: d}, nil
}

// ShortenPaths removes the run's folder from the paths in its output, as the run's error does. A shell puts the path of
// its script in errors, and the folder in that path is only noise.
func (d Dir) ShortenPaths(output string) string {
	return strings.ReplaceAll(output, string(d)+"/", "")
}

// HasGap reports whether the middle of the log has been dropped.
func (l Log) HasGap() bool {
	return l.Size > (1+tailSegments)*segmentSize
}

// Copy writes the log from an offset to its end, with a note where its middle was dropped.
func (l Log) Copy(w io.Writer, from int64) error {
	tailStart := l.Size - tailSegments*segmentSize
	for from < l.Size {
		if from >= segmentSize && from < tailStart {
			if err := writeGapNote(w, tailStart-from); err != nil {
				return err
			}
			from = tailStart
		}
		n := from / segmentSize
		end := min(l.Size, (n+1)*segmentSize)
		if err := l.copySegment(w, n, from%segmentSize, end-from); err != nil {
			return err
		}
		from = end
	}
	return nil
}

func (l Log) copySegment(w io.Writer, n, offset, length int64) error {
	file, err := os.Open(l.dir.segment(n))
	if os.IsNotExist(err) {
		// The worker has written more in the meantime, and this segment was dropped.
		return writeGapNote(w, length)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, io.NewSectionReader(file, offset, length))
	return err
}

func writeGapNote(w io.Writer, length int64) error {
	_, err := fmt.Fprintf(w, "\n[andon: %d bytes of output were dropped here]\n", length)
	return err
}

// Tail returns the end of the log, at most n bytes, from the start of a line if there is one.
func (l Log) Tail(n int64) (string, error) {
	var b bytes.Buffer
	if err := l.Copy(&b, max(0, l.Size-n)); err != nil {
		return "", err
	}
	if _, rest, ok := bytes.Cut(b.Bytes(), []byte("\n")); ok && l.Size > n && len(rest) > 0 {
		return string(rest), nil
	}
	return b.String(), nil
}
