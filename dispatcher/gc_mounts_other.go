//go:build !linux

package dispatcher

import (
	"strings"

	"golang.org/x/sys/unix"
)

// mountPoints lists the paths at which something is mounted.
func mountPoints() ([]string, error) {
	count, err := unix.Getfsstat(nil, unix.MNT_NOWAIT)
	if err != nil {
		return nil, err
	}
	mounts := make([]unix.Statfs_t, count)
	count, err = unix.Getfsstat(mounts, unix.MNT_NOWAIT)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, mount := range mounts[:count] {
		// On macOS, a path on the data volume has two spellings.
		path := unix.ByteSliceToString(mount.Mntonname[:])
		paths = append(paths, path, strings.TrimPrefix(path, "/System/Volumes/Data"))
	}
	return paths, nil
}
