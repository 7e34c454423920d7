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
	// maxPipeSize is the most that a pipe can hold.
	maxPipeSize = 1 << 20
	// tailSize is large enough to include an error above a long stack trace.
	tailSize = 256 << 10
	// drainTimeout limits the wait for the end of a pipe. A process outside the run, such as an ssh control master,
	// may have been given the pipe and never close it.
	drainTimeout = 2 * time.Second
)

// output copies what a process prints to the log, with secrets masked, and keeps the end of it in memory.
type output struct {
	writeEnd *os.File // writeEnd is given to the process.
	readEnd  *os.File
	masked   *secret.Writer
	log      *rundir.LogWriter
	tail     []byte
	copying  sync.WaitGroup
}

func captureOutput(log *rundir.LogWriter, secrets secret.Set) (*output, error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{writeEnd: writeEnd, readEnd: readEnd, log: log}
	o.masked = secrets.Writer(o)
	o.startCopying()
	return o, nil
}

func (o *output) startCopying() {
	o.copying.Go(func() { _, _ = io.Copy(o.masked, o.readEnd) })
}

// stopCopying waits for the copy to reach the end of the pipe, and interrupts it after the timeout.
func (o *output) stopCopying(timeout time.Duration) {
	_ = o.readEnd.SetReadDeadline(time.Now().Add(timeout))
	o.copying.Wait()
	_ = o.readEnd.SetReadDeadline(time.Time{})
}

// Write receives the masked output. It never fails, because the process would block if its pipe were not drained.
func (o *output) Write(p []byte) (int, error) {
	_, _ = o.log.Write(p)
	if len(o.tail) > 2*tailSize {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-tailSize:]...)
	}
	o.tail = append(o.tail, p...)
	return len(p), nil
}

// tailSoFar returns the end of everything printed up to now, including what is still in the pipe.
func (o *output) tailSoFar() string {
	o.stopCopying(0)
	defer o.startCopying()
	o.copyBuffered()
	return string(o.tail[max(0, len(o.tail)-tailSize):]) + o.masked.Pending()
}

// copyBuffered copies what is in the pipe now. The pipe is non-blocking, so it never waits for more.
func (o *output) copyBuffered() {
	conn, err := o.readEnd.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Read(func(fd uintptr) bool {
		// The buffer is small so that a short run never triggers a garbage collection.
		buffer := make([]byte, 64<<10)
		for left := maxPipeSize; left > 0; {
			n, _ := syscall.Read(int(fd), buffer)
			if n <= 0 {
				break
			}
			_, _ = o.masked.Write(buffer[:n])
			left -= n
		}
		return true
	})
}

// finish copies the remaining output to the log.
func (o *output) finish() {
	o.writeEnd.Close()
	o.stopCopying(drainTimeout)
	_ = o.masked.Flush()
}
