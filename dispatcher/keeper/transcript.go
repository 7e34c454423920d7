package keeper

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"andon/dispatcher/agent"
	"andon/internal/rundir"
	"andon/internal/secret"
	"andon/internal/task"
	"andon/internal/text"
)

// maxEventSize is the longest line that is parsed. A longer one holds a file's content, and is logged unparsed.
const maxEventSize = 4 << 20

// transcript turns the events on an agent's stdout into readable lines in the log.
// It has a pipe of its own, so that a warning on stderr cannot land in the middle of an event.
type transcript struct {
	writeEnd *os.File // writeEnd is given to the agent.
	readEnd  *os.File
	reader   *agent.Reader
	done     chan struct{}
}

func startTranscript(dir rundir.Dir, spec rundir.Spec, log io.Writer) (*transcript, error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	t := &transcript{
		writeEnd: writeEnd,
		readEnd:  readEnd,
		reader:   agent.NewReader(spec.Agent, spec.Env),
		done:     make(chan struct{}),
	}
	go t.copy(dir, spec.Secrets, log)
	return t, nil
}

func (t *transcript) copy(dir rundir.Dir, secrets secret.Set, log io.Writer) {
	defer close(t.done)
	masked := secrets.Writer(bestEffortWriter{log})
	defer masked.Flush()
	lines := bufio.NewReaderSize(t.readEnd, maxEventSize)
	inLongLine := false
	for {
		line, err := lines.ReadSlice('\n')
		incomplete := errors.Is(err, bufio.ErrBufferFull)
		if incomplete || inLongLine {
			_, _ = masked.Write(line)
		} else {
			// Secrets are masked before parsing, because the reader truncates long text and could cut one in two.
			entry, worked := t.reader.Read(secrets.MaskJSON(line))
			_, _ = io.WriteString(masked, entry)
			if worked {
				_ = dir.TouchHeartbeat() // If this fails, the run only looks less active than it is.
			}
		}
		if err != nil && !incomplete {
			return
		}
		inLongLine = incomplete
	}
}

// bestEffortWriter drops what cannot be stored, for example on a full disk, so that the agent is never blocked.
type bestEffortWriter struct{ log io.Writer }

func (w bestEffortWriter) Write(p []byte) (int, error) {
	_, _ = w.log.Write(p)
	return len(p), nil
}

// finish reads the remaining events, and adds what the agent reported about its run to exit.
func (t *transcript) finish(exit *task.Exit, secrets secret.Set) {
	t.writeEnd.Close()
	_ = t.readEnd.SetReadDeadline(time.Now().Add(drainTimeout))
	<-t.done
	report := t.reader.Report(exit.Code)
	exit.Usage = report.Usage
	exit.AgentOutcome = report.Outcome
	exit.ResetAt = report.ResetAt
	// Unless the agent crashed, its stderr has only warnings, so its last message explains more.
	crashed := exit.Ending == task.Exited && (exit.Code == nil || *exit.Code != 0)
	if report.Error != "" || !crashed {
		exit.ErrorLine = cmp.Or(report.Error, text.SingleLine(report.LastMessage))
		exit.Fingerprint, exit.Vague = "", false
	}
	exit.ErrorLine = secrets.Mask(exit.ErrorLine)
}
