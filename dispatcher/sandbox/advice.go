package sandbox

import (
	"io/fs"
	"strings"
)

// advise says how to let bubblewrap create its namespaces, on the machine that has these files.
func advise(root fs.FS) string {
	has := func(name string) bool {
		_, err := fs.Stat(root, name)
		return err == nil
	}
	setting := func(name string) string {
		value, _ := fs.ReadFile(root, "proc/sys/"+strings.ReplaceAll(name, ".", "/")) // Few kernels have them all.
		return strings.TrimSpace(string(value))
	}
	switch {
	case has(".dockerenv") || has("run/.containerenv"):
		return "start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined " +
			"--security-opt systempaths=unconfined`"
	case setting("user.max_user_namespaces") == "0":
		return "allow user namespaces, with `sysctl user.max_user_namespaces=15000`"
	case setting("kernel.unprivileged_userns_clone") == "0":
		return "allow user namespaces, with `sysctl kernel.unprivileged_userns_clone=1`"
	case setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor restricts user namespaces, so give bwrap a profile that allows them, as docs/sandbox.md shows"
	default:
		return "allow the server's user to create user namespaces, as docs/sandbox.md shows"
	}
}
