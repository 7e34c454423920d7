package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) create() *cobra.Command {
	var request wire.NewTask
	cmd := verb("create TITLE", "Make a card", func(ctx context.Context, args []string) error {
		request.Title = wire.Set(&args[0])
		card, status, err := client.Do[wire.Task](ctx, a.client, client.Request{Method: http.MethodPost, Path: "/tasks", Body: request})
		if err != nil {
			return err
		}
		if status == http.StatusCreated {
			return a.printLanding("Created", card)
		}
		if a.json {
			a.warn("%s already exists with that idempotency key; nothing was created", card.ID)
		}
		return a.printLanding("Nothing was created, as that idempotency key already exists on", card)
	})
	cmd.Example = `  andon create "Rebuild the search index" --assignee shell --max-retries 3 --body './reindex.sh'`
	flags := cmd.Flags()
	settingFlags(flags, &request.TaskPatch)
	flags.StringSliceVar(&request.Parents, "parent", nil, "the `id` of a card that must be done first; may be repeated")
	flags.StringVar(&request.IdempotencyKey, "idempotency-key", "", "if an unarchived card has this `key`, return that one")
	flags.BoolVar(&request.Triage, "triage", false, "start in triage, until it is promoted")
	flags.StringVar(&request.InitialStatus, "initial-status", "", "`blocked`, to start so until it is unblocked")
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
	return cmd
}

func (a *app) edit() *cobra.Command {
	var patch wire.TaskPatch
	cmd := verb("edit ID", "Change a card's settings; the value none clears one", func(ctx context.Context, args []string) error {
		if patch == (wire.TaskPatch{}) {
			return errNoChange
		}
		return a.patch(ctx, "Edited", args[0], patch)
	})
	cmd.Flags().Func("title", "the new title, as `text`", set(&patch.Title, verbatim))
	settingFlags(cmd.Flags(), &patch)
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
	return cmd
}

func (a *app) assign() *cobra.Command {
	return verb("assign ID PROFILE", "Give a card to a profile, or to none", func(ctx context.Context, args []string) error {
		var patch wire.TaskPatch
		if err := setOrClear(&patch.Assignee, verbatim)(args[1]); err != nil {
			return err
		}
		return a.patch(ctx, "Assigned", args[0], patch)
	})
}

func (a *app) patch(ctx context.Context, done, id string, patch wire.TaskPatch) error {
	return a.change(ctx, done, client.Request{Method: http.MethodPatch, Path: taskPath(id), Body: patch})
}

func (a *app) link() *cobra.Command {
	return verb("link PARENT CHILD", "Make a card wait for another", a.relink(http.MethodPost, "Linked"))
}

func (a *app) unlink() *cobra.Command {
	return verb("unlink PARENT CHILD", "Free a card from a parent", a.relink(http.MethodDelete, "Unlinked"))
}

func (a *app) relink(method, done string) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		return a.change(ctx, done, client.Request{Method: method, Path: "/links", Body: wire.Link{ParentID: args[0], ChildID: args[1]}})
	}
}

func (a *app) comment() *cobra.Command {
	return verb("comment ID TEXT", "Leave a note for people and for the next worker", func(ctx context.Context, args []string) error {
		return a.act(ctx, "Commented on", args[0], "comments", wire.NewComment{Body: args[1]})
	})
}

func (a *app) heartbeat() *cobra.Command {
	var body wire.Note
	cmd := verb("heartbeat ID", "Show that a running card is alive", func(ctx context.Context, args []string) error {
		return a.act(ctx, "Heard from", args[0], "heartbeat", body)
	})
	cmd.Flags().StringVar(&body.Note, "note", "", "how far it has come, as `text`")
	return cmd
}
