package cli

import "runtime/debug"

// version is what the Go toolchain has stamped on the binary: a tag, or the commit that it was built from.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
