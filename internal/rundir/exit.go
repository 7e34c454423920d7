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
	Ending       task.Ending   `json:"ending"`
	At           time.Time     `json:"at"`
	PID          int           `json:"pid"`
	Code         *int          `json:"code"`
	Signal       string        `json:"signal"`
	ErrorLine    string        `json:"evidence"`
	LastLine     string        `json:"last_line"`
	Workspace    string        `json:"workspace"`
	AgentOutcome task.Outcome  `json:"trouble,omitempty"`
	ResetAt      time.Time     `json:"reset_at,omitzero"`
	Usage        task.Usage    `json:"usage,omitzero"`
	Check        *task.Check   `json:"check,omitempty"`
	Changes      *task.Changes `json:"-"` // the server adds them
}

// WriteExit stores the exit record, whole or not at all.
func (d Dir) WriteExit(exit task.Exit) error {
	return d.writeJSON("exit.json", exitRecord(exit))
}

// Exit reads the exit record. Until [Dir.AwaitKeeper] has returned, a missing one means nothing.
// A damaged one counts as missing. After an error it may still be there, so ask again.
func (d Dir) Exit() (exit task.Exit, recorded bool, err error) {
	data, err := os.ReadFile(d.path("exit.json"))
	if err != nil {
		return exit, false, ignoreMissing(err)
	}
	var record exitRecord
	recorded = json.Unmarshal(data, &record) == nil
	return task.Exit(record), recorded, nil
}
