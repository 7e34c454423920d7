package config

import "testing"

func TestOnlyTheDatabasesOwnMountDecidesWhetherItIsOnTheNetwork(t *testing.T) {
	const mounts = `22 1 254:0 / / rw,relatime shared:1 - ext4 /dev/vda rw
40 22 0:51 / /home rw,relatime shared:7 master:2 - nfs4 files:/home rw,vers=4.2
41 40 0:5 / /home/ana/nfs rw - tmpfs nfs rw
42 22 0:53 / /mnt/a\040-\040b rw - fuse.sshfs ana@files: rw
43 22 0:54 / /mnt/vault rw - fuse.gocryptfs /vault rw
`
	for device, want := range map[string]string{
		"254:0": "", "0:51": "nfs4", "0:5": "", "0:53": "fuse.sshfs", "0:54": "", "0:99": "",
	} {
		if got := networkTypeOf(device, mounts); got != want {
			t.Errorf("%s gives %q, want %q", device, got, want)
		}
	}
}
