package config

import (
	"os"
	"time"
)

func (h Home) backupMark() string { return h.path("backup.started") }

// MarkBackup records that a backup is about to be taken. The runs that are open now then keep their exit records.
func (h Home) MarkBackup() {
	_ = os.WriteFile(h.backupMark(), nil, 0o600) // A full disk must not prevent a backup to another one.
}

// BackedUpSince reports whether a backup may hold the board as it was at some time after t.
func (h Home) BackedUpSince(t time.Time) bool {
	// A backup takes its snapshot a moment after its mark.
	const margin = time.Second
	info, err := os.Stat(h.backupMark())
	return err == nil && info.ModTime().Add(margin).After(t)
}
