package keeper

import (
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"andon/internal/logscan"
	"andon/internal/secret"
	"andon/internal/text"
)

const (
	// maxPipeSize is the most that a pipe can hold.
	maxPipeSize = 1 << 20
	// drainTimeout limits the wait for the end of a pipe. A process outside the run, such as an ssh control master,
	// may have been given the pipe and never close it.
	drainTimeout = 2 * time.Second
)

// output copies what a process prints to the log, with secrets masked, and keeps the end of it in memory.
type output struct {
	writeEnd *os.File // writeEnd is given to the process.
	readEnd  *os.File
	masked   *secret.Writer
	log      io.Writer
	secrets  secret.Set
	tail     logscan.Tail
	copying  sync.WaitGroup
}

func captureOutput(log io.Writer, secrets secret.Set) (*output, error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{writeEnd: writeEnd, readEnd: readEnd, log: log, secrets: secrets}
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
	return o.tail.Write(p)
}

// tailSoFar returns the end of everything printed up to now as plain text, including what is still in the pipe.
// It also reports whether that is the whole output.
func (o *output) tailSoFar() (tail string, whole bool) {
	o.stopCopying(0)
	defer o.startCopying()
	o.copyBuffered()
	tail, whole = o.tail.Output()
	// Control characters in the middle of a secret may have hidden it until now.
	return o.secrets.Mask(text.Plain(tail + o.masked.Pending())), whole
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
	o.copyBuffered() // The timeout may have passed while the keeper was paused.
	_ = o.masked.Flush()
}
