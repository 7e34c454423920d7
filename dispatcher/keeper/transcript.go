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

// A longer line is a file's content, and not an event that matters. It goes to the log as it is.
const longestLine = 4 << 20

// transcript carries an agent's stdout to the log as readable lines.
// It has a pipe of its own, or a warning on stderr could land in the middle of a line.
type transcript struct {
	pipe   *os.File // the agent's end
	source *os.File
	reader *agent.Reader
	done   chan struct{}
}

func transcribe(dir rundir.Dir, spec rundir.Spec, log io.Writer) (*transcript, error) {
	source, pipe, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	t := &transcript{pipe: pipe, source: source, reader: agent.NewReader(spec.Agent, spec.Env), done: make(chan struct{})}
	go t.copy(dir, spec.Secrets, log)
	return t, nil
}

func (t *transcript) copy(dir rundir.Dir, secrets secret.Set, log io.Writer) {
	defer close(t.done)
	masked := secrets.Writer(lossy{log})
	defer masked.Flush()
	lines := bufio.NewReaderSize(t.source, longestLine)
	for {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			for ; errors.Is(err, bufio.ErrBufferFull); line, err = lines.ReadSlice('\n') {
				_, _ = masked.Write(line)
			}
			_, _ = masked.Write(line)
		} else {
			// Secrets go first, as the reader cuts long text and could halve one.
			entry, worked := t.reader.Read(secrets.MaskJSON(line))
			_, _ = io.WriteString(masked, entry)
			if worked {
				_ = dir.MarkWork() // at worst the run looks quieter than it is
			}
		}
		if err != nil {
			return
		}
	}
}

// lossy drops what cannot be stored, as on a full disk, so that the agent never waits.
type lossy struct{ log io.Writer }

func (l lossy) Write(p []byte) (int, error) {
	_, _ = l.log.Write(p)
	return len(p), nil
}

// finish reads what is left, and adds to the exit what the agent has said of its run.
func (t *transcript) finish(exit *task.Exit, secrets secret.Set) {
	t.pipe.Close()
	_ = t.source.SetReadDeadline(time.Now().Add(drainLimit))
	<-t.done
	report := t.reader.Report(exit.Code)
	exit.Usage, exit.AgentOutcome, exit.ResetAt = report.Usage, report.Trouble, report.ResetAt
	if exit.Ending != task.Exited || (exit.Code != nil && *exit.Code == 0) {
		exit.ErrorLine = text.Line(report.LastWords) // its stderr has only warnings then
	}
	exit.ErrorLine = secrets.Mask(cmp.Or(report.Error, exit.ErrorLine))
}
