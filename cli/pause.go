package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wait"
	"andon/internal/wire"
)

// idlePollInterval is how often `andon pause --wait` checks whether cards are still running.
const idlePollInterval = 200 * time.Millisecond

func (a *app) pauseCommand() *cobra.Command {
	var untilIdle bool
	run := func(ctx context.Context, _ []string) error {
		board, err := client.Post[wire.Board](ctx, a.client, "/dispatcher/pause", nil)
		if err != nil {
			return err
		}
		if untilIdle && board.Running > 0 {
			if err := a.waitUntilIdle(ctx); err != nil {
				return err
			}
			board.Running = 0
		}
		return a.printResult(board, func() {
			a.printLine("The board is paused, with %s running.", text.Count(board.Running, "card"))
		})
	}
	cmd := newCommand("pause", "Stop starting cards, and let the running ones finish", run)
	cmd.Flags().BoolVar(&untilIdle, "wait", false, "return only when no card is running")
	return cmd
}

// waitUntilIdle returns when no card is running. It fails if the board is resumed first.
func (a *app) waitUntilIdle(ctx context.Context) error {
	return wait.Until(ctx, idlePollInterval, func() (bool, error) {
		diagnostics, err := client.Get[wire.Diagnostics](ctx, a.client, "/diagnostics")
		if err != nil {
			return false, err
		}
		if !diagnostics.Dispatcher.Paused {
			return false, errors.New("someone has resumed the board meanwhile")
		}
		return diagnostics.Dispatcher.Running == 0, nil
	})
}

func (a *app) resumeCommand() *cobra.Command {
	return newCommand("resume", "Let cards start again", a.runResume)
}

func (a *app) runResume(ctx context.Context, _ []string) error {
	board, err := client.Post[wire.Board](ctx, a.client, "/dispatcher/resume", nil)
	if err != nil {
		return err
	}
	return a.printResult(board, func() { a.printLine("The board is running.") })
}
