package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) watchdog() *cobra.Command {
	return group("watchdog", "Notice an event that does not come",
		a.addWatchdog(), a.listWatchdogs(), a.remove("watchdog", watchdogPath), a.dismissWatchdog())
}

func (a *app) addWatchdog() *cobra.Command {
	var request wire.NewWatchdog
	cmd := verb("add [NAME]", "Expect an event in time", func(ctx context.Context, _ []string) error {
		return a.changeWatchdog(ctx, "Added", "/watchdogs", request)
	})
	cmd.Example = `  andon watchdog add nightly-backup --stream jobs --after backup/done --expect backup/done --within 25h`
	takesName(cmd, &request.Name)
	flags := cmd.Flags()
	flags.StringVar(&request.Stream, "stream", "", "the `name` of the stream to watch")
	flags.StringVar(&request.After, "after", "", "the `kind` of event that starts the clock")
	flags.StringSliceVar(&request.Expect, "expect", nil, "the `kinds` of event that stop it")
	flags.Func("key", "task_id, or a payload's `field`, which both events must share", parsed(&request.Key, func(s string) (*string, error) { return &s, nil }))
	flags.Int64Var(&request.WithinMS, "within-ms", 0, "the time allowed, in `ms`")
	flags.Func("within", "the `time` allowed: 90, 30m, 25h", parsed(&request.WithinMS, func(s string) (int64, error) {
		d, err := duration(s)
		return d.Milliseconds(), err
	}))
	cmd.MarkFlagsOneRequired("within", "within-ms")
	return require(cmd, "stream", "after", "expect")
}

func (a *app) dismissWatchdog() *cobra.Command {
	return verb("dismiss NAME", "Forget a watchdog's misses", func(ctx context.Context, args []string) error {
		return a.changeWatchdog(ctx, "Dismissed the misses of", watchdogPath(args[0])+"/dismiss", nil)
	})
}

func (a *app) changeWatchdog(ctx context.Context, done, path string, body any) error {
	w, err := client.Post[wire.Watchdog](ctx, a.client, path, body)
	if err != nil {
		return err
	}
	return a.print(w, func() { a.say("%s %s, which %s", done, w.Name, w.Watchdog().Promise()) })
}

func (a *app) listWatchdogs() *cobra.Command {
	return listing(a, "list", "List watchdogs, those with a miss first", "/watchdogs",
		"No watchdogs. `andon watchdog add` makes one.", "NAME\tSTATE\tNEXT DUE\tRULE", func(w wire.Watchdog) []string {
			state, due := "on time", "-"
			if w.Missed > 0 {
				state = "missed"
			}
			if w.NextDueAt != nil {
				due = relative(*w.NextDueAt)
			}
			return []string{w.Name, state, due, w.Watchdog().Promise()}
		})
}
