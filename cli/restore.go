package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/folder"
	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// restoredJSON is what `andon restore --json` prints.
type restoredJSON struct {
	Cards          int     `json:"cards"`
	Subscriptions  int     `json:"subscriptions"`
	Replaced       *string `json:"replaced"`
	WorkersStopped int     `json:"workers_stopped"`

	KeptRemoved          keptRemovedJSON `json:"kept_removed"`
	SubscriptionsUpdated []string        `json:"subscriptions_updated"`
	SubscriptionsHalted  []string        `json:"subscriptions_halted"`
	CardsBlocked         []task.ID       `json:"cards_blocked"`
	RemovalsKnown        bool            `json:"removals_known"`
}

type keptRemovedJSON struct {
	Tokens        []string  `json:"tokens"`
	Subscriptions []string  `json:"subscriptions"`
	Watchdogs     []string  `json:"watchdogs"`
	Cards         []task.ID `json:"cards"`
	Comments      []int64   `json:"comments"`
	Attachments   []int64   `json:"attachments"`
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
		KeptRemoved: keptRemovedJSON{
			Tokens:        wire.OrEmpty(restored.KeptRemoved.Tokens),
			Subscriptions: wire.OrEmpty(restored.KeptRemoved.Subscriptions),
			Watchdogs:     wire.OrEmpty(restored.KeptRemoved.Watchdogs),
			Cards:         wire.OrEmpty(restored.KeptRemoved.Cards),
			Comments:      wire.OrEmpty(restored.KeptRemoved.Comments),
			Attachments:   wire.OrEmpty(restored.KeptRemoved.Attachments),
		},
		SubscriptionsUpdated: wire.OrEmpty(restored.Updated),
		SubscriptionsHalted:  wire.OrEmpty(restored.Halted),
		CardsBlocked:         wire.OrEmpty(restored.Blocked),
		RemovalsKnown:        !restored.Blind,
	}
	return a.printResult(result, func() {
		a.printLine("Restored %s and %s.",
			text.Count(restored.Cards, "card"), text.Count(restored.Subscriptions, "subscription"))
		if !restored.LastEventAt.IsZero() {
			a.printLine("The backup's last event was %s. Work that was done since may run again.",
				text.Relative(restored.LastEventAt, time.Now()))
		}
		a.printRestoreChanges(restored)
		if restored.Stopped > 0 {
			a.printLine("Stopped %s of the old board.", text.Count(restored.Stopped, "worker"))
		}
		if restored.Replaced != "" {
			a.printLine("The old database is now %s (%s)", restored.Replaced, text.Bytes(restored.ReplacedSize))
		}
		if pause {
			a.printLine("The board is paused until `andon resume`.")
		}
		a.printLine("Start the server with `%s serve`.", a.commandPrefix(home))
	})
}

// printRestoreChanges says how the restored board differs from the backup.
func (a *app) printRestoreChanges(r folder.RestoreResult) {
	kept := r.KeptRemoved
	for _, line := range [][2]string{
		{"Tokens that stay revoked", joinSome(kept.Tokens)},
		{"Subscriptions that stay removed", joinSome(kept.Subscriptions)},
		{"Watchdogs that stay removed", joinSome(kept.Watchdogs)},
		{"Cards that stay removed", joinSome(kept.Cards)},
		{"Comments that stay removed", joinSome(kept.Comments)},
		{"Attachments that stay removed", joinSome(kept.Attachments)},
		{"Subscriptions that keep their newer address, headers or signing secret", joinSome(r.Updated)},
		{"Subscriptions halted, as their newer address, headers or signing secret is lost", joinSome(r.Halted)},
		{"Cards blocked, as they run at most once or have lost a parent", joinSome(r.Blocked)},
	} {
		if line[1] != "" {
			a.printLine("%s: %s", line[0], line[1])
		}
	}
	if r.Blind {
		a.printLine("This folder has no list of removals that is complete since this backup, so something that was " +
			"revoked, removed or replaced may be back. Check `andon token list` and `andon subscription list`.")
	}
}

// maxJoined is how many values [joinSome] names. The output of --json has them all.
const maxJoined = 20

func joinSome[T any](values []T) string {
	return text.JoinFirst(values, maxJoined, func(v T) string { return fmt.Sprint(v) })
}
