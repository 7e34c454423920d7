// Package cli is the andon command. Every verb that works on a board calls the API, except init, serve, demo and
// restore.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"andon/cli/client"
	"andon/dispatcher/keeper"
	"andon/dispatcher/sandbox"
	"andon/internal/rundir"
	"andon/internal/text"
)

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// serverRetryTimeout is how long a command retries while the server is unreachable. It is long enough for a restart.
const serverRetryTimeout = 5 * time.Second

// app holds the global flags, the API client and the output streams, which all commands share.
type app struct {
	home   string
	json   bool
	client *client.Client
	out    io.Writer
	errOut io.Writer
	colour bool
}

// Main runs the command line, and returns its exit code.
func Main() int {
	switch {
	case len(os.Args) == 2 && os.Args[1] == sandbox.InitVerb:
		return exitCodeOf(sandbox.Init())
	case len(os.Args) == 3 && os.Args[1] == keeper.Verb:
		return exitCodeOf(keeper.Main(rundir.Dir(os.Args[2])))
	case len(os.Args) == 2 && os.Args[1] == keeper.RehearsalVerb:
		return exitCodeOf(keeper.RehearsalMain())
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal restores the default handling, so that a second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)

	a := &app{out: os.Stdout, errOut: os.Stderr, colour: wantsColour(os.Stdout)}
	a.client = &client.Client{
		RetryFor: serverRetryTimeout,
		Find:     func() (client.Server, error) { return client.Find(a.home) },
	}
	root := a.rootCommand()
	stripKanbanPrefix(root, os.Args[1:])
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if failed, ok := errors.AsType[runtimeError](err); ok {
		printError(a.errOut, failed.error)
		return exitFailure
	}
	message := strings.TrimSpace(text.Plain(err.Error()))
	fmt.Fprintf(a.errOut, "andon: %s\nSee `%s --help`.\n", message, cmd.CommandPath())
	return exitUsage
}

// exitCodeOf reports how one of the processes that Andon starts for itself has ended.
func exitCodeOf(err error) int {
	if err != nil {
		printError(os.Stderr, err)
		return exitFailure
	}
	return 0
}

func printError(w io.Writer, err error) {
	for line := range strings.SplitSeq(text.Plain(err.Error()), "\n") {
		fmt.Fprintln(w, "andon:", line)
	}
	if errors.Is(err, client.ErrUnreachable) {
		fmt.Fprintln(w, "Start it with `andon serve`, or name another with --home, or with ANDON_URL and ANDON_TOKEN.")
	}
}
