package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"andon/internal/config"
)

// lockConfig waits until no other process is writing config.yaml, and keeps others waiting until the file that it
// returns is closed. The lock of the folder cannot serve, because a running server holds that.
func lockConfig(home config.Home) (*os.File, error) {
	lock, err := os.OpenFile(home.ConfigLock(), os.O_RDWR|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		lock.Close()
		return nil, fmt.Errorf("cannot lock %s: %w", lock.Name(), err)
	}
	return lock, nil
}

// ensureConfig writes the starter file if there is no config.yaml, and reports whether it did.
func ensureConfig(home config.Home) (created bool, err error) {
	if exists, err := hasConfig(home); exists || err != nil {
		return false, err
	}
	lock, err := lockConfig(home)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	// Another process may have written the file, and added a profile to it, while this one waited.
	if exists, err := hasConfig(home); exists || err != nil {
		return false, err
	}
	if _, err := os.Stat(home.Database()); err == nil {
		return true, writeFile(home.ConfigFile(), config.StarterWithoutRetention())
	}
	return true, writeFile(home.ConfigFile(), config.Starter)
}

// hasConfig returns an error for a link that leads nowhere, whose file may be on a disk that is not mounted yet.
func hasConfig(home config.Home) (bool, error) {
	_, err := os.Stat(home.ConfigFile())
	if !errors.Is(err, fs.ErrNotExist) {
		return err == nil, err
	}
	if target, err := os.Readlink(home.ConfigFile()); err == nil {
		return false, fmt.Errorf("%s is a link to %s, which does not exist: put that file back, or remove the link",
			home.ConfigFile(), target)
	}
	return false, nil
}

// AddProfile adds a profile to config.yaml, unless the file has it already. It reports whether it did.
func AddProfile(home config.Home, profile config.NewProfile) (added bool, err error) {
	lock, err := lockConfig(home)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	if err := keepOwner(lock, string(home)); err != nil {
		return false, err
	}
	before, err := os.ReadFile(home.ConfigFile())
	if err != nil {
		return false, err
	}
	after, err := profile.AddTo(before, home)
	if err != nil {
		return false, fmt.Errorf("%s: %w", home.ConfigFile(), err)
	}
	if bytes.Equal(before, after) {
		return false, nil
	}
	if err := replaceFile(home.ConfigFile(), after); err != nil {
		return false, fmt.Errorf("cannot add the profile: %w", err)
	}
	return true, nil
}

// replaceFile changes a person's file atomically. It keeps the links to the file, and its permissions and owner.
func replaceFile(path string, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// A rename would also replace a file that its owner has made read-only.
	if err := unix.Access(path, unix.W_OK); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := keepOwner(file.File, path); err != nil {
		return err
	}
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// keepOwner gives a file that was created under sudo to the owner of a path, who could otherwise not open it.
func keepOwner(file *os.File, path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	var owner unix.Stat_t
	if err := unix.Stat(path, &owner); err != nil {
		return err
	}
	return file.Chown(int(owner.Uid), int(owner.Gid))
}
