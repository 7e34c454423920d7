package rundir

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// Lock takes the run's lock, to be handed to its keeper. It is held until every copy of the file is closed.
func (d Dir) Lock() (*os.File, error) {
	return openLocked(d.path("lock"), syscall.LOCK_EX|syscall.LOCK_NB)
}

// Relock replaces a lock file that has been deleted. It waits for a server that has opened the new file first.
func (d Dir) Relock() (*os.File, error) {
	return openLocked(d.path("lock"), syscall.LOCK_EX)
}

// NeverLocked reports whether the lock file is missing. It is created before the keeper, and stays until the run has
// closed, so unless a person has deleted it, no keeper was ever started here.
func (d Dir) NeverLocked() bool {
	return d.lacks("lock")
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

// AwaitKeeper returns once nothing holds the run's lock.
// The kernel releases the lock however the keeper ends, and unlike a pid it is never reused.
func (d Dir) AwaitKeeper() error {
	file, err := os.Open(d.path("lock"))
	if err != nil {
		return ignoreMissing(err)
	}
	defer file.Close()
	return flock(file, syscall.LOCK_SH)
}

// ProcessLockName is the name of the lock that a run's processes inherit. The marker makes it unique on the machine.
func ProcessLockName(marker string) string {
	return marker + ".lock"
}

// LockForProcesses takes the lock that the run's processes inherit.
func (d Dir) LockForProcesses(marker string) (*os.File, error) {
	return lockShared(d.path(ProcessLockName(marker)))
}

// HasProcesses reports whether any process still holds the lock that it inherited from the run's keeper.
func (d Dir) HasProcesses(marker string) bool {
	return isLocked(d.path(ProcessLockName(marker)))
}

// WaitLock is the path of the lock that a worker holds while it waits for the server.
func (d Dir) WaitLock() string { return d.path("waiting") }

// HoldWaitLock takes the [Dir.WaitLock] at a path, until the file is closed.
func HoldWaitLock(path string) (*os.File, error) {
	return lockShared(path)
}

// WorkerIsWaiting reports whether any of the run's processes is waiting for the server.
func (d Dir) WorkerIsWaiting() bool {
	return isLocked(d.WaitLock())
}

func lockShared(path string) (*os.File, error) {
	return openLocked(path, syscall.LOCK_SH)
}

func openLocked(path string, how int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := flock(file, how); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func isLocked(path string) bool {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	err = flock(file, syscall.LOCK_EX|syscall.LOCK_NB)
	// Closing the file would not release the lock at once if a child that is being started had a copy of it.
	_ = flock(file, syscall.LOCK_UN)
	return errors.Is(err, syscall.EWOULDBLOCK)
}

func flock(file *os.File, how int) error {
	for {
		if err := syscall.Flock(int(file.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return os.NewSyscallError("flock", err)
		}
	}
}
