package keeper

import (
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"andon/internal/rundir"
	"andon/internal/secret"
)

const (
	largestPipe = 1 << 20
	tailSize    = 256 << 10 // enough to see an error above a long stack trace
	// A process outside the run, such as an ssh master, may have been handed the pipe and never close it.
	drainLimit = 2 * time.Second
)

// output carries what a worker prints to its log, and remembers the end of it.
type output struct {
	pipe   *os.File // the worker's end
	source *os.File
	masked *secret.Writer
	log    *rundir.LogWriter
	tail   []byte
	pump   sync.WaitGroup
}

func capture(log *rundir.LogWriter, secrets secret.Set) (*output, error) {
	source, pipe, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{pipe: pipe, source: source, log: log}
	o.masked = secrets.Writer(o)
	o.startPump()
	return o, nil
}

func (o *output) startPump() {
	o.pump.Go(func() { _, _ = io.Copy(o.masked, o.source) }) // it ends with the pipe, or at a deadline
}

func (o *output) stopPump(within time.Duration) {
	_ = o.source.SetReadDeadline(time.Now().Add(within))
	o.pump.Wait()
	_ = o.source.SetReadDeadline(time.Time{})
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

// soFar returns the end of all that has been printed up to this moment.
func (o *output) soFar() string {
	o.stopPump(0)
	defer o.startPump()
	if conn, err := o.source.SyscallConn(); err == nil {
		_ = conn.Read(func(fd uintptr) bool {
			// No read waits. A small buffer spares a short run the garbage collector.
			waiting := make([]byte, 64<<10)
			for left := largestPipe; left > 0; {
				n, _ := syscall.Read(int(fd), waiting)
				if n <= 0 {
					break
				}
				_, _ = o.masked.Write(waiting[:n])
				left -= n
			}
			return true
		})
	}
	return string(o.tail[max(0, len(o.tail)-tailSize):]) + o.masked.Held()
}

// finish passes on what is left.
func (o *output) finish() {
	o.pipe.Close()
	o.stopPump(drainLimit)
	_ = o.masked.Flush()
}
