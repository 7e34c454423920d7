// Package cli is the andon command. Every verb but serve, demo and restore is a call to the API.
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

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/dispatcher/keeper"
	"andon/internal/rundir"
	"andon/internal/text"
)

// The exit codes.
const (
	exitRefused = 1
	exitUsage   = 2
)

// A restart takes less than this.
const patience = 5 * time.Second

// app is what every verb shares.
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
	if len(os.Args) == 3 && os.Args[1] == keeper.Verb {
		return report(os.Stderr, keeper.Main(rundir.Dir(os.Args[2])))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	a := &app{out: os.Stdout, errOut: os.Stderr, colour: wantsColour(os.Stdout)}
	a.client = &client.Client{RetryFor: patience, Find: func() (client.Server, error) { return client.Find(a.home) }}
	cmd, err := acceptKanban(a.root(), os.Args[1:]).ExecuteContextC(ctx)
	if failed := (failure{}); err == nil || errors.As(err, &failed) {
		return report(a.errOut, failed.error)
	}
	fmt.Fprintf(a.errOut, "andon: %s\nSee `%s --help`.\n", strings.TrimSpace(text.Plain(err.Error())), cmd.CommandPath())
	return exitUsage
}

func report(w io.Writer, err error) int {
	if err == nil {
		return 0
	}
	for line := range strings.SplitSeq(text.Plain(err.Error()), "\n") {
		fmt.Fprintln(w, "andon:", line)
	}
	if errors.Is(err, client.ErrUnreachable) {
		fmt.Fprintln(w, "Start it with `andon serve`, or name another with --home, or with ANDON_URL and ANDON_TOKEN.")
	}
	return exitRefused
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "andon",
		Short:         "Andon runs agents and scripts as cards on a durable board.",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.home, "home", "", "the data `folder` (default $ANDON_HOME, else ~/.andon)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	wantsVersion := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(*cobra.Command, []string) error {
		if *wantsVersion {
			return a.printVersion()
		}
		return root.Help()
	}
	root.SetFlagErrorFunc(withoutHeaders)

	family := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	family("The server", a.serve(), a.demo(), a.open(), a.reload(), a.pause(), a.resume(), a.profiles(), a.schedules(), a.stats())
	family("What has stopped", a.attention(), a.retry(), a.diagnostics(), a.notify())
	moves, changes := a.actionCommands()
	family("Create and change cards", append(changes, a.create(), a.edit(), a.link(), a.unlink(), a.attach())...)
	family("Move cards", moves...)
	family("Look at cards", a.list(), a.show(), a.runs(), a.log(), a.diff(), a.attachments(), a.context(), a.tail(), a.watch(), a.wait())
	family("Events", a.emit(), a.events(), a.subscription(), a.watchdog())
	family("Look after it", a.token(), a.backup(), a.restore(), a.gc(), a.importBoard(), a.version())
	family("Inside a worker", a.worker(), a.mcp())
	a.addCompletions(root)
	refuseUnknownShells(root)
	return root
}
