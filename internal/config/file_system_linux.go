package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// networkTypes lists the file systems whose files are on, or shared with, other machines.
var networkTypes = []string{
	"nfs", "nfs4", "cifs", "smb3", "afs", "ceph", "lustre", "gpfs", "beegfs", "panfs", "pvfs2", "wekafs",
	"gfs2", "ocfs2",
	"fuse.sshfs", "fuse.glusterfs", "fuse.ceph-fuse", "fuse.juicefs", "fuse.rclone", "fuse.s3fs", "fuse.gcsfuse",
}

// NetworkFileSystem returns the type of the network file system that holds the database.
// It returns "" if the file system is local, or cannot be told.
func (h Home) NetworkFileSystem() string {
	var stat unix.Stat_t
	if err := unix.Stat(h.Database(), &stat); err != nil {
		return ""
	}
	// The list of mounts is used, because statfs gives every FUSE file system the same type.
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return ""
	}
	return networkTypeOf(fmt.Sprintf("%d:%d", unix.Major(stat.Dev), unix.Minor(stat.Dev)), string(mounts))
}

// networkTypeOf looks a device up in a list of mounts. In each line the device is the third field,
// and the type follows a lone hyphen.
func networkTypeOf(device, mounts string) string {
	for line := range strings.Lines(mounts) {
		mount, source, _ := strings.Cut(line, " - ")
		fields := strings.Fields(mount)
		fsType, _, _ := strings.Cut(source, " ")
		if len(fields) > 2 && fields[2] == device && slices.Contains(networkTypes, fsType) {
			return fsType
		}
	}
	return ""
}
