package cli

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/cli/serve"
	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) backup() *cobra.Command {
	return verb("backup FILE", "Copy the database to a new file, while the server runs", func(ctx context.Context, args []string) error {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		backup, _, err := client.Do[wire.Backup](ctx, a.client, client.Request{Method: http.MethodPost, Path: "/data/backup", Body: wire.Backup{File: path}, Slow: true})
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
		r, err := serve.Restore(ctx, home, args[0], paused)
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
			a.say("Start the server with `%s serve`.", a.asTyped(home))
		})
	})
	cmd.Flags().BoolVar(&paused, "pause", false, "leave the board paused, so that you can look before anything runs")
	return cmd
}

func (a *app) gc() *cobra.Command {
	var request wire.Collect
	cmd := verb("gc", "Remove the logs and folders of finished cards, and old events", func(ctx context.Context, _ []string) error {
		c, _, err := client.Do[wire.Collected](ctx, a.client, client.Request{Method: http.MethodPost, Path: "/data/gc", Body: request, Slow: true})
		if err != nil {
			return err
		}
		return a.print(c, func() {
			did := "Removed"
			if c.DryRun {
				did = "Would remove"
			}
			a.say("%s %s, %s and %s (%s), and %s.", did, text.Count(c.Logs, "log"), text.Count(c.Workspaces, "scratch folder"),
				text.Count(c.Worktrees, "worktree"), text.Bytes(c.Bytes), text.Count(c.Events, "event"))
			for _, kept := range c.Kept {
				a.say("Kept %s: %s", kept.Path, kept.Reason)
			}
		})
	})
	cmd.Flags().Func("older-than", "only what finished this `time` ago, or longer (default 30d)", func(s string) error {
		request.OlderThan, _ = json.Marshal(s) // any text is JSON
		_, err := task.ParseAge("the time", s)
		return err
	})
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "only say what would go")
	return cmd
}
