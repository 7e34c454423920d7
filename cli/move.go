package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

const blockKindHelp = "the `kind` of block: needs_input, capability or transient"

func (a *app) block() *cobra.Command {
	var body wire.Block
	cmd := verb("block ID REASON", "Stop a card until a person releases it", func(ctx context.Context, args []string) error {
		body.Reason = args[1]
		return a.act(ctx, "Blocked", args[0], "block", body)
	})
	cmd.Flags().StringVar(&body.Kind, "kind", "", blockKindHelp)
	return cmd
}

func (a *app) unblock() *cobra.Command {
	var body wire.Unblock
	cmd := a.bulk(task.VerbUnblock, "Unblocked", "Queue blocked cards with a fresh budget", &body)
	cmd.Flags().StringVar(&body.Reason, "reason", "", "what has changed, as `text` for the next worker")
	return cmd
}

func (a *app) promote() *cobra.Command {
	return verb("promote ID [NOTE]", "Queue a card from triage, and forget its blocks", func(ctx context.Context, args []string) error {
		return a.act(ctx, "Promoted", args[0], "promote", wire.Note{Note: strings.Join(args[1:], "")})
	})
}

func (a *app) complete() *cobra.Command {
	var body wire.Complete
	cmd := a.bulk(task.VerbComplete, "Completed", "Mark cards as done; from review, approve them", &body)
	cmd.Flags().StringVar(&body.Summary, "summary", "", "what was done, as `text` that its children get")
	cmd.Flags().StringVar(&body.Result, "result", "", "the card's result, as `text`; by default the summary")
	cmd.Flags().Func("metadata", "a `JSON` object that its children get", parsed(&body.Metadata, jsonValue))
	return cmd
}

func (a *app) requestChanges() *cobra.Command {
	return verb("request-changes ID REASON", "Send a card back from review", func(ctx context.Context, args []string) error {
		return a.act(ctx, "Sent back", args[0], "request-changes", wire.RequestChanges{Reason: args[1]})
	})
}

func (a *app) reclaim() *cobra.Command {
	return a.bulk(task.VerbReclaim, "Reclaimed", "Stop cards' workers and queue them again, at no charge", nil)
}

func (a *app) archive() *cobra.Command {
	return a.bulk(task.VerbArchive, "Archived", "Take cards off the board", nil)
}

func (a *app) reopen() *cobra.Command {
	return a.bulk(task.VerbReopen, "Reopened", "Queue done or archived cards again", nil)
}

// bulk makes a verb that tries each of its ids, whatever happens to the others.
// Its JSON is the list of the cards that it changed.
func (a *app) bulk(name task.Verb, done, short string, body any) *cobra.Command {
	return verb(string(name)+" ID...", short, func(ctx context.Context, ids []string) error {
		if err := limit.CheckBatch("the list of ids", len(ids)); err != nil {
			return err
		}
		cards := []wire.Task{}
		var refusals []error
		for _, id := range ids {
			card, err := client.Post[wire.Task](ctx, a.client, taskPath(id)+"/"+string(name), body)
			if refusals = append(refusals, err); err == nil {
				cards = append(cards, card)
			} else if client.IsTransient(err) || ctx.Err() != nil {
				break
			}
		}
		return errors.Join(append(refusals, a.print(cards, func() {
			for _, card := range cards {
				a.say("%s %s", done, landing(card))
			}
		}))...)
	})
}
