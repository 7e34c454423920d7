package cli

import (
	"context"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/cli/folder"
	"andon/internal/config"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) backup() *cobra.Command {
	return verb("backup FILE", "Copy the database to a new file, while the server runs", func(ctx context.Context, args []string) error {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		backup, err := client.PostSlow[wire.Backup](ctx, a.client, "/data/backup", wire.Backup{File: path})
		if err != nil {
			return err
		}
		return a.print(backup, func() { a.say("Wrote %s (%s)", backup.File, text.Bytes(backup.Size)) })
	})
}

// restoredJSON is what `andon restore --json` prints.
type restoredJSON struct {
	Cards          int     `json:"cards"`
	Subscriptions  int     `json:"subscriptions"`
	Replaced       *string `json:"replaced"`
	WorkersStopped int     `json:"workers_stopped"`
}

func (a *app) restore() *cobra.Command {
	var paused bool
	cmd := verb("restore FILE", "Put a backup in the database's place, while no server runs", func(ctx context.Context, args []string) error {
		home, err := config.FindHome(a.home)
		if err != nil {
			return err
		}
		r, err := folder.Restore(ctx, home, args[0], paused)
		if err != nil {
			return err
		}
		return a.print(restoredJSON{r.Cards, r.Subscriptions, wire.OrNull(r.Replaced), r.Stopped}, func() {
			a.say("Restored %s and %s.", text.Count(r.Cards, "card"), text.Count(r.Subscriptions, "subscription"))
			if !r.LastEventAt.IsZero() {
				a.say("The backup's last event was %s. Work that was done since may run again.", text.Relative(r.LastEventAt, time.Now()))
			}
			a.say("Tokens are as they were then: revoke again any that you have revoked since.")
			if r.Stopped > 0 {
				a.say("Stopped %s of the old board.", text.Count(r.Stopped, "worker"))
			}
			if r.Replaced != "" {
				a.say("The old database is now %s", r.Replaced)
			}
			if paused {
				a.say("The board is paused until `andon resume`.")
			}
			a.say("Start the server with `%s serve`.", a.asTyped(home))
		})
	})
	cmd.Flags().BoolVar(&paused, "pause", false, "leave the board paused, so that you can look before anything runs")
	return cmd
}
