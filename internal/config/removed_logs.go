package config

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/google/renameio/v2"

	"andon/internal/task"
)

// cutoffFile holds the latest time up to which gc has removed logs. It is a file and not a row of the database,
// because restoring a backup brings no log back.
func (h Home) cutoffFile() string { return h.path("gc.cutoff") }

// cutoff returns the zero time if gc has removed no log yet.
func (h Home) cutoff() time.Time {
	line, _ := readLine(h.cutoffFile())
	cutoff, _ := time.Parse(time.RFC3339Nano, line)
	return cutoff
}

// RecordRemovedLogs notes that gc has removed logs of runs that ended by a time.
func (h Home) RecordRemovedLogs(before time.Time) error {
	if !before.After(h.cutoff()) {
		return nil
	}
	line := before.UTC().Format(time.RFC3339Nano) + "\n"
	return renameio.WriteFile(h.cutoffFile(), []byte(line), 0o600, renameio.WithTempDir(string(h)))
}

// LogWasRemoved reports whether a run's folder is gone, and the run is one of those whose folders gc has removed.
// A missing folder does not tell by itself, because a run that left nothing to keep has none.
func (h Home) LogWasRemoved(run task.Run) bool {
	if run.Open() || run.WorkerPID == 0 {
		return false
	}
	_, err := os.Lstat(string(h.RunDir(run)))
	return errors.Is(err, fs.ErrNotExist) && !run.EndedAt.After(h.cutoff())
}
