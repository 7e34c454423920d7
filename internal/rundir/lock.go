package rundir

import (
	"cmp"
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

// NeverLocked reports that no keeper was ever started here: the lock is made first, and never removed.
func (d Dir) NeverLocked() bool {
	_, err := os.Stat(d.path("lock"))
	return errors.Is(err, fs.ErrNotExist)
}

// SyncLock makes the lock ahead of its keeper, so that not even a power cut can leave the run [Dir.NeverLocked].
func (d Dir) SyncLock() error {
	runs := filepath.Dir(string(d))
	return cmp.Or(d.mark("lock"), syncFolder(string(d)), syncFolder(runs), syncFolder(filepath.Dir(runs)))
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// AwaitKeeper returns once the run has no keeper. The lock is the only proof of life:
// the kernel frees it however the keeper ends, and it cannot be mistaken as a pid can.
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
