package cli

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version returns what the Go toolchain recorded in the binary: a tag, or the commit that it was built from.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// versionJSON is what `andon version --json` prints.
type versionJSON struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (a *app) versionCommand() *cobra.Command {
	return newCommand("version", "Print the version", func(context.Context, []string) error {
		return a.printVersion()
	})
}

func (a *app) printVersion() error {
	build := versionJSON{Version: version(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	return a.printResult(build, func() { a.printLine("andon %s (%s, %s)", build.Version, build.Go, build.Platform) })
}
