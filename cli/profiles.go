package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) profiles() *cobra.Command {
	cmd := verb("profiles", "List profiles, or pause or resume one", func(ctx context.Context, _ []string) error {
		profiles, err := client.List[wire.Profile](ctx, a.client, "/profiles", nil)
		if err != nil {
			return err
		}
		return printList(a, profiles, "config.yaml has no profiles.", "NAME\tSTATE\tRUNNING\tREADY\tNOTE", func(p wire.Profile) []string {
			return []string{p.Name, string(p.State), strconv.Itoa(p.Running), strconv.Itoa(p.Ready), profileNote(p)}
		})
	})
	cmd.Aliases = []string{"assignees"}
	cmd.AddCommand(a.steerProfile("pause", "Start no more of a profile's cards"), a.steerProfile("resume", "End a profile's pause, halt or hold"))
	return cmd
}

func profileNote(p wire.Profile) string {
	note := wire.OrZero(p.Reason)
	if p.Until != nil {
		note += "; the hold ends " + relative(*p.Until)
	}
	if p.Error != nil {
		note += " (" + text.Cut(*p.Error, 120) + ")"
	}
	return note
}

func (a *app) steerProfile(action, short string) *cobra.Command {
	return verb(action+" NAME", short, func(ctx context.Context, args []string) error {
		p, err := client.Post[wire.Profile](ctx, a.client, "/profiles/"+segment(args[0])+"/"+action, nil)
		if err != nil {
			return err
		}
		return a.print(p, func() { a.say("%s is %s (%d running, %d ready)", p.Name, p.State, p.Running, p.Ready) })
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

func (a *app) schedules() *cobra.Command {
	return verb("schedules", "List the schedules of config.yaml, with their last and next times", func(ctx context.Context, _ []string) error {
		list, err := client.List[wire.Schedule](ctx, a.client, "/schedules", nil)
		if err != nil {
			return err
		}
		when := func(t *wire.Unix) string {
			if t == nil {
				return "-"
			}
			return clock(*t)
		}
		return printList(a, list, "config.yaml has no schedules.", "NAME\tCRON\tZONE\tNEXT\tLAST\tCARD", func(s wire.Schedule) []string {
			return []string{s.Name, s.Cron, s.Timezone, when(s.NextAt), when(s.LastAt), orDash(s.LastTaskID)}
		})
	})
}
