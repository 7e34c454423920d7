package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) open() *cobra.Command {
	return verb("open", "Sign a browser in", func(ctx context.Context, _ []string) error {
		link, err := client.Post[wire.SignInLink](ctx, a.client, "/sign-in-links", nil)
		if err != nil {
			return err
		}
		return a.print(link, func() {
			a.say("%s", link.URL)
			if term.IsTerminal(int(os.Stdout.Fd())) {
				openBrowser(link.URL)
			}
		})
	})
}

// openBrowser is a convenience: where there is no browser, the printed link still works.
func openBrowser(address string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	_ = exec.Command(opener, address).Start()
}

func (a *app) reload() *cobra.Command {
	return verb("reload", "Apply config.yaml", func(ctx context.Context, _ []string) error {
		reloaded, err := client.Post[wire.Reloaded](ctx, a.client, "/dispatcher/reload", nil)
		if err != nil {
			return err
		}
		return a.print(reloaded, func() { a.say("Applied config.yaml. Profiles: %s", strings.Join(reloaded.Profiles, ", ")) })
	})
}

func (a *app) pause() *cobra.Command {
	var wait bool
	cmd := verb("pause", "Start no more cards; those that run go on", func(ctx context.Context, _ []string) error {
		board, err := client.Post[wire.Board](ctx, a.client, "/dispatcher/pause", nil)
		if err == nil && wait {
			err = a.awaitIdle(ctx, &board)
		}
		if err != nil {
			return err
		}
		return a.print(board, func() { a.say("The board is paused, with %s running.", text.Count(board.Running, "card")) })
	})
	cmd.Flags().BoolVar(&wait, "wait", false, "return only when nothing runs")
	return cmd
}

func (a *app) awaitIdle(ctx context.Context, board *wire.Board) error {
	for ; board.Running > 0; time.Sleep(200 * time.Millisecond) {
		d, err := client.Get[wire.Diagnostics](ctx, a.client, "/diagnostics")
		if err != nil {
			return err
		}
		if board.Running = d.Dispatcher.Running; !d.Dispatcher.Paused {
			return errors.New("someone has resumed the board meanwhile")
		}
	}
	return nil
}

func (a *app) resume() *cobra.Command {
	return verb("resume", "Let cards start again", func(ctx context.Context, _ []string) error {
		board, err := client.Post[wire.Board](ctx, a.client, "/dispatcher/resume", nil)
		if err != nil {
			return err
		}
		return a.print(board, func() { a.say("The board is running.") })
	})
}
