//go:build !linux

package config

import "golang.org/x/sys/unix"

// NetworkFileSystem returns the type of the network file system that holds the database.
// It returns "" if the file system is local, or cannot be told.
func (h Home) NetworkFileSystem() string {
	var stat unix.Statfs_t
	if err := unix.Statfs(h.Database(), &stat); err != nil || stat.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(stat.Fstypename[:])
}
