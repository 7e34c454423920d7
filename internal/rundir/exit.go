package rundir

import (
	"encoding/json"
	"io"
	"time"

	"andon/internal/task"
)

// exitRecord is [task.Exit] on disk. A server reads the records of older keepers,
// so keys may be added, but none renamed or given a new meaning.
type exitRecord struct {
	Ending       task.Ending       `json:"ending"`
	At           time.Time         `json:"at"`
	PID          int               `json:"pid"`
	Code         *int              `json:"code"`
	Signal       string            `json:"signal"`
	ErrorLine    string            `json:"evidence"`
	Fingerprint  string            `json:"fingerprint,omitempty"`
	Vague        bool              `json:"vague,omitempty"`
	LastLine     string            `json:"last_line"`
	Warning      string            `json:"warning,omitempty"`
	Workspace    string            `json:"workspace"`
	AgentOutcome task.Outcome      `json:"trouble,omitempty"`
	ResetAt      time.Time         `json:"reset_at,omitzero"`
	Usage        task.Usage        `json:"usage,omitzero"`
	Check        *task.CheckResult `json:"check,omitempty"`
	Git          *task.GitResult   `json:"git,omitempty"`
	Committed    task.Committed    `json:"-"` // The server commits after the keeper has ended.
}

// WriteExit writes the exit record atomically. It leaves out any figure that JSON cannot hold, such as a date in
// the year 50000 that an agent reported, because no retry would help with that.
func (d Dir) WriteExit(exit task.Exit) error {
	exit.At = ifEncodable(exit.At)
	exit.ResetAt = ifEncodable(exit.ResetAt)
	return d.writeJSON("exit.json", exitRecord(exit))
}

func ifEncodable[T any](value T) T {
	if _, err := json.Marshal(value); err != nil {
		var zero T
		return zero
	}
	return value
}

// HasExit reports whether the keeper has written its exit record.
func (d Dir) HasExit() bool {
	return !d.lacks("exit.json")
}

// Exit reads the exit record, which may still appear until the keeper has ended. A damaged record counts as missing.
// An error does not mean that the record is missing, so the caller should retry.
func (d Dir) Exit() (exit task.Exit, recorded bool, err error) {
	file, err := d.openOrSpare("exit.json")
	if err != nil {
		return task.Exit{}, false, ignoreMissing(err)
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return task.Exit{}, false, err
	}
	var record exitRecord
	if err := json.Unmarshal(data, &record); err != nil {
		return task.Exit{}, false, nil //nolint:nilerr // Retrying would not repair the record.
	}
	return task.Exit(record), true, nil
}
