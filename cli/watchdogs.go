package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) watchdogCommand() *cobra.Command {
	return newParentCommand("watchdog", "Detect an event that does not arrive in time",
		a.addWatchdogCommand(),
		newListCommand(a, "list", "List watchdogs, those with a missed deadline first", "/watchdogs", watchdogTable),
		newCommand("rm NAME", "Remove a watchdog", a.removeByName(watchdogPath)),
		newCommand("dismiss NAME", "Clear a watchdog's missed deadlines", a.runDismissWatchdog),
	)
}

func (a *app) addWatchdogCommand() *cobra.Command {
	var request wire.NewWatchdog
	run := func(ctx context.Context, _ []string) error {
		watchdog, err := client.Post[wire.Watchdog](ctx, a.client, "/watchdogs", request)
		if err != nil {
			return err
		}
		return a.printWatchdog("Added", watchdog)
	}
	cmd := newCommand("add [NAME]", "Require one event to follow another within a time limit", run)
	cmd.Example = "  andon watchdog add nightly-backup " +
		"--stream jobs --after backup/done --expect backup/done --within 25h"
	addNameFlag(cmd, &request.Name)
	flags := cmd.Flags()
	flags.StringVar(&request.Stream, "stream", "", "the `name` of the stream to watch")
	flags.StringVar(&request.After, "after", "", "the `kind` of event that starts the clock")
	flags.StringSliceVar(&request.Expect, "expect", nil, "the `kinds` of event that stop the clock")
	flags.Func("key", "task_id, or a payload's `field`, which both events must share", func(key string) error {
		request.Key = &key
		return nil
	})
	flags.Int64Var(&request.WithinMS, "within-ms", 0, "the time allowed, in `ms`")
	flags.Func("within", "the `time` allowed: 90, 30m, 25h", parseInto(&request.WithinMS, parseDurationAsMillis))
	cmd.MarkFlagsOneRequired("within", "within-ms")
	requireFlags(cmd, "stream", "after", "expect")
	return cmd
}

func parseDurationAsMillis(s string) (int64, error) {
	duration, err := parseDuration(s)
	if err != nil {
		return 0, err
	}
	return duration.Milliseconds(), nil
}

func (a *app) runDismissWatchdog(ctx context.Context, args []string) error {
	watchdog, err := client.Post[wire.Watchdog](ctx, a.client, watchdogPath(args[0])+"/dismiss", nil)
	if err != nil {
		return err
	}
	return a.printWatchdog("Dismissed the misses of", watchdog)
}

func (a *app) printWatchdog(done string, watchdog wire.Watchdog) error {
	return a.printResult(watchdog, func() {
		a.printLine("%s %s, which %s", done, watchdog.Name, watchdog.Watchdog().Describe())
	})
}

var watchdogTable = listTable[wire.Watchdog]{
	header:  []string{"NAME", "STATE", "NEXT DUE", "RULE"},
	row:     watchdogRow,
	ifEmpty: "No watchdogs. `andon watchdog add` creates one.",
}

func watchdogRow(watchdog wire.Watchdog) []string {
	state := "on time"
	if watchdog.Missed > 0 {
		state = "missed"
	}
	due := "-"
	if watchdog.NextDueAt != nil {
		due = relativeTime(*watchdog.NextDueAt)
	}
	return []string{watchdog.Name, state, due, watchdog.Watchdog().Describe()}
}
