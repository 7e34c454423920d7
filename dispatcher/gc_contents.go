package dispatcher

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"andon/internal/config"
)

// keepIfMounted reports whether an entry is or holds a mount point, and adds it to the report if so.
// Neither [os.Root] nor git stops at one, so they would delete files that belong somewhere else.
func (c *collector) keepIfMounted(name string) bool {
	mount, err := mountPointIn(c.pathOf(name))
	if err != nil {
		c.reportFailure(name, fmt.Errorf("it could not be checked for mounts: %w", err))
		return true
	}
	if mount != "" {
		c.reportKept(name, "something is mounted at "+mount)
	}
	return mount != ""
}

// mountPointIn returns a mount point at or below a path, or "" if there is none.
func mountPointIn(path string) (string, error) {
	// The last part is not resolved, because removing a link leaves its target alone.
	parent, err := filepath.EvalSymlinks(filepath.Dir(path))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(parent, filepath.Base(path)) + "/"
	mounts, err := mountPoints()
	for _, mount := range mounts {
		if strings.HasPrefix(mount+"/", prefix) {
			return mount, nil
		}
	}
	return "", err
}

// keepIfModified reports whether anything in an entry is newer than the cutoff, and adds the entry to the report if
// so. The board does not know of all work: a person may work there by hand, and a restore forgets the latest runs.
func (c *collector) keepIfModified(name string) bool {
	if c.cleanup.Before.IsZero() {
		return false // `andon rm` has no cutoff.
	}
	top := c.pathOf(name)
	isRun := filepath.Dir(name) == config.RunsFolder
	var modified bool
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		// A run's folder is tidied after the run has closed, so only the times of its contents count.
		if err == nil && (path != top || !isRun) && modifiedSince(entry, c.cleanup.Before) {
			modified = true
			c.reportKept(name, c.nameOf(path)+" was modified too recently")
			return fs.SkipAll
		}
		return nil
	})
	return modified
}

// modifiedSince does not believe a time in the future, which would keep an unpacked archive for years.
func modifiedSince(entry fs.DirEntry, cutoff time.Time) bool {
	info, err := entry.Info()
	return err == nil && info.ModTime().After(cutoff) && !info.ModTime().After(time.Now())
}
