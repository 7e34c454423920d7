package rundir

import (
	"encoding/json"
	"os"
	"time"

	"andon/internal/task"
)

// exitRecord is [task.Exit] on disk. A server reads the records of older keepers,
// so keys may be added, but none renamed or given a new meaning.
type exitRecord struct {
	Ending       task.Ending           `json:"ending"`
	At           time.Time             `json:"at"`
	PID          int                   `json:"pid"`
	Code         *int                  `json:"code"`
	Signal       string                `json:"signal"`
	ErrorLine    string                `json:"evidence"`
	Fingerprint  string                `json:"fingerprint,omitempty"`
	Vague        bool                  `json:"vague,omitempty"`
	LastLine     string                `json:"last_line"`
	Workspace    string                `json:"workspace"`
	AgentOutcome task.Outcome          `json:"trouble,omitempty"`
	ResetAt      time.Time             `json:"reset_at,omitzero"`
	Usage        task.Usage            `json:"usage,omitzero"`
	Check        *task.CheckResult     `json:"check,omitempty"`
	Changes      *task.WorktreeChanges `json:"-"` // The server computes the changes after the keeper has ended.
}

// WriteExit writes the exit record atomically.
func (d Dir) WriteExit(exit task.Exit) error {
	return d.writeJSON("exit.json", exitRecord(exit))
}

// Exit reads the exit record, which may still appear until [Dir.AwaitKeeper] has returned. A damaged record counts
// as missing. An error does not mean that the record is missing, so the caller should retry.
func (d Dir) Exit() (exit task.Exit, recorded bool, err error) {
	data, err := os.ReadFile(d.path("exit.json"))
	if err != nil {
		return task.Exit{}, false, ignoreMissing(err)
	}
	var record exitRecord
	if err := json.Unmarshal(data, &record); err != nil {
		return task.Exit{}, false, nil //nolint:nilerr // Retrying would not repair the record.
	}
	return task.Exit(record), true, nil
}
