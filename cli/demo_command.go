package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/demo"
	"andon/internal/config"
)

const demoReadyFormat = `
The outages are over, and everything that they stopped is waiting for you (this link works once):
  %s

Press Resume, Retry and Unblock until nothing is red. The CLI works too:
  %s --home %s attention

Ctrl-C ends the demo, and removes its folder.`

// demoCommand has the flags and the messages of `andon demo`. The demo itself is in package [demo].
func (a *app) demoCommand() *cobra.Command {
	var address string
	run := func(ctx context.Context, _ []string) error {
		if !a.json {
			a.printLine("Simulating a night of outages, with real scripts and a real receiver…")
		}
		return demo.Run(ctx, address, a.printDemoReady)
	}
	cmd := newCommand("demo", "Try Andon on a temporary board on which things have gone wrong", run)
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:0", "the `address` to listen on")
	return cmd
}

func (a *app) printDemoReady(home config.Home, signInURL string) {
	url, _, _ := strings.Cut(signInURL, "/login")
	started := startedJSON{Home: home, URL: url, SignInURL: signInURL}
	a.printServerStatus(started, demoReadyFormat, signInURL, programName(), home)
}
