// Package folder manages the data folder: its lock, its initial files, and creating and restoring backups.
package folder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"andon/internal/config"
	"andon/internal/wait"
	"andon/store"
)

// lockPatience lets a server start while [InUse] has the lock for a moment.
const lockPatience = 200 * time.Millisecond

// Lock keeps a second server out, for as long as the file that it returns is open.
func Lock(home config.Home) (*os.File, error) {
	if err := create(home); err != nil {
		return nil, err
	}
	folder, err := os.Open(string(home))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	err = wait.Until(ctx, lockPatience/10, func() (bool, error) {
		return syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil, nil
	})
	if err != nil {
		folder.Close()
		address, _ := home.ServerURL()
		return nil, fmt.Errorf("another server (%s) is using %s: stop it, or name another folder with --home",
			address, home)
	}
	return folder, nil
}

// InUse reports whether another process has the folder's [Lock].
func InUse(home config.Home) (bool, error) {
	folder, err := os.Open(string(home))
	if err != nil {
		return false, err
	}
	defer folder.Close()
	err = syscall.Flock(int(folder.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return true, nil
	}
	return false, err
}

func create(home config.Home) error {
	if err := os.MkdirAll(string(home), 0o700); err != nil {
		return fmt.Errorf("cannot create the data folder: %w", err)
	}
	return nil
}

// CheckDatabase refuses a database that is too new, and one that is missing or damaged in a folder that has been used,
// so that a server never starts with an empty board by accident. It reports whether opening it will migrate it.
func CheckDatabase(ctx context.Context, home config.Home) (outdated bool, err error) {
	_, err = os.Stat(home.TokenFile())
	used := !errors.Is(err, fs.ErrNotExist)
	// The database is inspected even without a token file, which a person may have deleted to get a new token.
	outdated, err = store.Inspect(ctx, home.Database())
	switch {
	case errors.Is(err, store.ErrNewer):
		return false, fmt.Errorf("the database %s %w. Nothing was changed. "+
			"Run that version or a later one, or restore a backup from before the upgrade.\n%s",
			home.Database(), err, DescribeBackups(ctx, home))
	case err != nil && used:
		return false, fmt.Errorf("the database %s %w. Nothing was changed. %s",
			home.Database(), err, adviseRestore(ctx, home))
	}
	return outdated, nil
}

// Init creates the folder, makes it private, and updates its schema of config.yaml. It gives the folder a config.yaml
// if it has none, and reports whether it did. Several processes may call it at once.
func Init(home config.Home) (created bool, err error) {
	if err := create(home); err != nil {
		return false, err
	}
	if err := os.Chmod(string(home), 0o700); err != nil {
		return false, fmt.Errorf("cannot make the data folder private: %w", err)
	}
	schema, err := config.Schema()
	if err != nil {
		return false, err
	}
	if err := writeFile(home.SchemaFile(), schema); err != nil {
		return false, err
	}
	return ensureConfig(home)
}

// EnsureAdminToken writes the admin token if there is none. The file overrides the store,
// so deleting it creates a new token.
func EnsureAdminToken(ctx context.Context, home config.Home, s *store.Store) error {
	token, err := home.AdminToken()
	if errors.Is(err, fs.ErrNotExist) || (err == nil && token == "") {
		token = store.NewToken()
		if err := writeFile(home.TokenFile(), []byte(token+"\n")); err != nil {
			return err
		}
	} else if err != nil {
		return err
	}
	return s.Tokens.SetAdmin(ctx, token)
}

// WriteURL tells the CLI and the workers where the server listens.
func WriteURL(home config.Home, url string) error {
	return writeFile(home.URLFile(), []byte(url+"\n"))
}

// writeFile writes a file atomically. It skips an unchanged file, so that a server can start on a full disk.
func writeFile(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	return renameio.WriteFile(path, content, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// InstallBinary copies the running program into the folder, because `go run` and upgrades
// remove the original. Keepers that were started from an older copy keep running it.
func InstallBinary(home config.Home) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	self, err := os.Open(path)
	if err != nil {
		return err
	}
	defer self.Close()
	info, err := self.Stat()
	if err != nil {
		return err
	}
	old, err := os.Stat(home.Binary())
	if err == nil && old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) {
		return nil
	}

	dir := filepath.Dir(home.Binary())
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	copied, err := renameio.NewPendingFile(home.Binary(),
		renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o700))
	if err != nil {
		return err
	}
	defer func() { _ = copied.Cleanup() }()
	if _, err := io.Copy(copied, self); err != nil {
		return err
	}
	if err := os.Chtimes(copied.Name(), info.ModTime(), info.ModTime()); err != nil {
		return err
	}
	return copied.CloseAtomicallyReplace()
}
