package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/folder"
	"andon/internal/config"
	"andon/internal/text"
	"andon/internal/wire"
)

// restoredJSON is what `andon restore --json` prints.
type restoredJSON struct {
	Cards          int     `json:"cards"`
	Subscriptions  int     `json:"subscriptions"`
	Replaced       *string `json:"replaced"`
	WorkersStopped int     `json:"workers_stopped"`
}

func (a *app) restoreCommand() *cobra.Command {
	var pause bool
	run := func(ctx context.Context, args []string) error {
		return a.restore(ctx, args[0], pause)
	}
	cmd := newCommand("restore FILE", "Replace the database with a backup while the server is stopped", run)
	cmd.Flags().BoolVar(&pause, "pause", false, "leave the board paused, so that you can check it before anything runs")
	return cmd
}

func (a *app) restore(ctx context.Context, backupFile string, pause bool) error {
	home, err := config.FindHome(a.home)
	if err != nil {
		return err
	}
	restored, err := folder.Restore(ctx, home, backupFile, pause)
	if err != nil {
		return err
	}
	result := restoredJSON{
		Cards:          restored.Cards,
		Subscriptions:  restored.Subscriptions,
		Replaced:       wire.OrNull(restored.Replaced),
		WorkersStopped: restored.Stopped,
	}
	return a.printResult(result, func() {
		a.printLine("Restored %s and %s.",
			text.Count(restored.Cards, "card"), text.Count(restored.Subscriptions, "subscription"))
		if !restored.LastEventAt.IsZero() {
			a.printLine("The backup's last event was %s. Work that was done since may run again.",
				text.Relative(restored.LastEventAt, time.Now()))
		}
		a.printLine("Tokens are as they were then: revoke again any that you have revoked since.")
		if restored.Stopped > 0 {
			a.printLine("Stopped %s of the old board.", text.Count(restored.Stopped, "worker"))
		}
		if restored.Replaced != "" {
			a.printLine("The old database is now %s", restored.Replaced)
		}
		if pause {
			a.printLine("The board is paused until `andon resume`.")
		}
		a.printLine("Start the server with `%s serve`.", a.commandPrefix(home))
	})
}
