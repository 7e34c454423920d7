package cli

import (
	"context"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) attention() *cobra.Command {
	return verb("attention", "List what needs a person, worst first", func(ctx context.Context, _ []string) error {
		items, err := client.List[wire.Item](ctx, a.client, "/attention", nil)
		if err != nil {
			return err
		}
		return a.print(items, func() {
			if len(items) == 0 {
				a.say("Nothing needs you.")
			} else {
				a.say("%s %s you.", text.Count(len(items), "thing"), text.Plural(len(items), "needs", "need"))
			}
			for _, item := range items {
				a.say("\n%s (%s %s, %s)", item.Title, item.Type, item.Key, relative(item.Since))
				if item.Detail != "" {
					a.say("  %s", item.Detail)
				}
				a.say("  fix: %s", item.Fix)
			}
		})
	})
}

func (a *app) retry() *cobra.Command {
	var body wire.Retry
	cmd := verb("retry CAUSE", "Try one card that is blocked for a cause, and then the rest", func(ctx context.Context, args []string) error {
		retried, err := client.Post[wire.Retried](ctx, a.client, "/causes/"+segment(args[0])+"/retry", body)
		if err != nil {
			return err
		}
		return a.print(retried, func() {
			if retried.Trial == nil || retried.Count == 1 {
				a.say("Unblocked %s.", text.Count(retried.Count, "card"))
			} else {
				a.say("Trying %s. If it gets done, %s will follow.", *retried.Trial, text.Count(retried.Count-1, "more card"))
			}
		})
	})
	cmd.Example = "  andon retry c7e12e02e853 --note 'The schema is back'   # `andon attention` shows the causes"
	cmd.Flags().StringVar(&body.Note, "note", "", "what has changed, as `text` for the next worker of each card")
	cmd.Flags().BoolVar(&body.All, "all", false, "unblock them together, with no trial")
	return cmd
}

func (a *app) diagnostics() *cobra.Command {
	cmd := verb("diagnostics", "List what is wrong, and how to mend it", func(ctx context.Context, _ []string) error {
		d, err := client.Get[wire.Diagnostics](ctx, a.client, "/diagnostics")
		if err != nil {
			return err
		}
		return a.print(d, func() {
			verdict := "Healthy"
			if !d.Healthy {
				verdict = text.Count(len(d.Problems), "problem")
			}
			a.say("%s. %d of %s busy.", verdict, d.Dispatcher.Running, text.Count(d.Dispatcher.MaxInProgress, "worker"))
			if d.Dispatcher.Paused {
				a.say("The board is paused: `andon resume` lets cards start again.")
			}
			for _, p := range d.Problems {
				a.say("")
				a.table("", [][]string{{string(p.Severity), string(p.Kind), p.Subject}})
				a.say("  %s\n  fix: %s", p.Detail, p.Fix)
			}
		})
	})
	cmd.Aliases = []string{"diag"}
	return cmd
}
