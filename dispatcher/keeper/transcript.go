package keeper

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"sync"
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
	done     chan struct{}
	// advanced receives a value when the conversation has started, and when the model has first answered.
	advanced chan struct{}

	mu     sync.Mutex
	reader *agent.Reader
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
		advanced: make(chan struct{}, 1),
	}
	t.reader.Secrets = spec.Secrets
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
			entry, worked := t.read(line)
			_, _ = io.WriteString(masked, entry)
			if worked {
				_ = dir.TouchHeartbeat() // If this fails, the run only looks less active than it is.
			}
		}
		if err != nil && !incomplete {
			break
		}
		inLongLine = incomplete
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	_, _ = io.WriteString(masked, t.reader.Flush())
}

func (t *transcript) read(line []byte) (entry string, worked bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.reader.Report(nil)
	entry, worked = t.reader.Read(line)
	if now := t.reader.Report(nil); now.Conversation != before.Conversation || now.Answered != before.Answered {
		select {
		case t.advanced <- struct{}{}:
		default:
		}
	}
	return entry, worked
}

// bestEffortWriter drops what cannot be stored, for example on a full disk, so that the agent is never blocked.
type bestEffortWriter struct{ log io.Writer }

func (w bestEffortWriter) Write(p []byte) (int, error) {
	_, _ = w.log.Write(p)
	return len(p), nil
}

// finish reads the remaining events.
func (t *transcript) finish() {
	t.writeEnd.Close()
	_ = t.readEnd.SetReadDeadline(time.Now().Add(drainTimeout))
	<-t.done
	t.readEnd.Close()
}

// report returns what the agent has reported so far. The exit code is nil unless it has exited by itself.
func (t *transcript) report(code *int) agent.Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.reader.Report(code)
}

// addReport adds what the agent reported about its run to exit.
func addReport(exit *task.Exit, report agent.Report) {
	exit.AgentOutcome = report.Outcome
	exit.ResetAt = report.ResetAt
	// Unless the agent crashed, its stderr has only warnings, so its last message explains more.
	if report.Error != "" || !crashed(*exit) {
		exit.ErrorLine = cmp.Or(report.Error, text.SingleLine(report.LastMessage))
		exit.Fingerprint, exit.Vague = "", false
	}
}

func crashed(exit task.Exit) bool {
	return exit.Ending == task.Exited && (exit.Code == nil || *exit.Code != 0)
}
