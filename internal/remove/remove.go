// Package remove deletes folders that other programs have written to.
package remove

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// All is like [os.RemoveAll], but also removes the read-only folders that some build tools leave.
func All(path string) error {
	if err := os.RemoveAll(path); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // The removal reports what matters.
		}
		return nil
	})
	return os.RemoveAll(path)
}
