package rundir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A keeper cannot repair its folder once it has ended. So the two files that the server needs after that, the exit
// record and the lock with the keeper's state, have a second name outside the runs folder until the run closes.

// SparesFolder is the folder, beside the runs folder, that holds the second names.
const SparesFolder = "spares"

func (d Dir) spare(name string) string {
	return filepath.Join(string(d), "..", "..", SparesFolder, filepath.Base(string(d))+"."+name)
}

func (d Dir) linkSpare(name string) error {
	if err := ensureFolder(filepath.Dir(d.spare(name))); err != nil {
		return err
	}
	err := os.Link(d.path(name), d.spare(name))
	if errors.Is(err, fs.ErrExist) {
		_ = os.Remove(d.spare(name)) // If this fails, so does the link.
		return os.Link(d.path(name), d.spare(name))
	}
	return err
}

// LinkSpareLock gives the lock its second name.
func (d Dir) LinkSpareLock() error { return d.linkSpare("lock") }

// LinkSpareExit gives the exit record its second name.
func (d Dir) LinkSpareExit() error { return d.linkSpare("exit.json") }

// openOrSpare opens one of the run's files, or its spare if the file has been deleted.
func (d Dir) openOrSpare(name string) (*os.File, error) {
	file, err := os.Open(d.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return os.Open(d.spare(name))
	}
	return file, err
}

func (d Dir) removeSpares() error {
	return errors.Join(ignoreMissing(os.Remove(d.spare("lock"))), ignoreMissing(os.Remove(d.spare("exit.json"))))
}

// RemoveStraySpares removes the spares of all but the open runs. A server that is killed just after it has closed a run
// leaves them behind, and so does a restore. A spare that cannot be removed only takes space.
func RemoveStraySpares(dataFolder string, open []Dir) {
	folder := filepath.Join(dataFolder, SparesFolder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		run, _, _ := strings.Cut(entry.Name(), ".")
		if !slices.ContainsFunc(open, func(d Dir) bool { return filepath.Base(string(d)) == run }) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
