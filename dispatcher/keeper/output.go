package keeper

import (
	"fmt"
	"io"
	"os"
	"time"

	"andon/internal/rundir"
	"andon/internal/secret"
)

const (
	tailSize = 256 << 10 // enough to see an error above a long stack trace
	// A process outside the run, such as an ssh master, may have been handed the pipe and never close it.
	drainLimit = 2 * time.Second
)

// output carries what a worker prints to its log, and remembers the end of it.
type output struct {
	pipe    *os.File // the worker's end
	source  *os.File
	log     *rundir.LogWriter
	tail    []byte
	drained chan struct{}
}

func capture(dir rundir.Dir, secrets secret.Set) (*output, error) {
	source, pipe, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{pipe: pipe, source: source, log: dir.LogWriter(), drained: make(chan struct{})}
	go func() {
		defer close(o.drained)
		masked := secrets.Writer(o)
		_, _ = io.Copy(masked, source) // it ends with the pipe, or at the deadline
		_ = masked.Flush()
	}()
	return o, nil
}

// Write never fails: output that cannot be stored must still be drained, or the worker would hang.
func (o *output) Write(p []byte) (int, error) {
	_, _ = o.log.Write(p)
	if len(o.tail) > 2*tailSize {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-tailSize:]...)
	}
	o.tail = append(o.tail, p...)
	return len(p), nil
}

// finish ends the log, with the keeper's own trouble if it had any, and returns the end of the worker's output.
func (o *output) finish(trouble error) string {
	o.pipe.Close()
	_ = o.source.SetReadDeadline(time.Now().Add(drainLimit))
	<-o.drained
	if trouble != nil {
		_, _ = fmt.Fprintf(o.log, "\n[andon: %v]\n", trouble)
	}
	_ = o.log.Close()
	return string(o.tail[max(0, len(o.tail)-tailSize):])
}
