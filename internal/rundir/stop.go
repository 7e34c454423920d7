package rundir

import (
	"errors"
	"os"
	"path/filepath"
)

// StopAll stops the worker of every run in the runs folder, waits for their keepers to end, and returns how many
// there were. No server may be running, because it could start more.
func StopAll(runsFolder string) (int, error) {
	entries, err := os.ReadDir(runsFolder)
	errs := []error{ignoreMissing(err)}

	// Every order is sent before the first wait, so that the workers' grace periods overlap.
	var stopping []Dir
	for _, entry := range entries {
		dir := Dir(filepath.Join(runsFolder, entry.Name()))
		if isLocked(dir.path("lock")) {
			errs = append(errs, dir.SendOrder(OrderStop))
			stopping = append(stopping, dir)
		}
	}
	for _, dir := range stopping {
		errs = append(errs, dir.AwaitKeeper())
	}
	return len(stopping), errors.Join(errs...)
}
