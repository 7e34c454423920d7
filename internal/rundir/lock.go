package rundir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Lock takes the run's lock, to be handed to its keeper. It is held until every copy of the file is closed.
func (d Dir) Lock() (*os.File, error) {
	file, err := os.OpenFile(d.path("lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := flock(file, syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// NeverLocked reports whether the lock file is missing, which proves that no keeper was ever started here.
// The file is created before the keeper, and is never removed.
func (d Dir) NeverLocked() bool {
	_, err := os.Stat(d.path("lock"))
	return errors.Is(err, fs.ErrNotExist)
}

// SyncLock creates the lock file and syncs it to disk before the keeper starts,
// so that [Dir.NeverLocked] is right even after a power cut.
func (d Dir) SyncLock() error {
	if err := d.touch("lock"); err != nil {
		return err
	}
	runs := filepath.Dir(string(d))
	for _, folder := range []string{string(d), runs, filepath.Dir(runs)} {
		if err := syncFolder(folder); err != nil {
			return err
		}
	}
	return nil
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// AwaitKeeper returns once the run has no keeper. The lock is the only proof of life:
// the kernel releases it however the keeper ends, and unlike a pid it is never reused.
func (d Dir) AwaitKeeper() error {
	file, err := os.Open(d.path("lock"))
	if err != nil {
		return ignoreMissing(err)
	}
	defer file.Close()
	return flock(file, syscall.LOCK_SH)
}

func flock(file *os.File, how int) error {
	for {
		if err := syscall.Flock(int(file.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return os.NewSyscallError("flock", err)
		}
	}
}
