package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/wire"
)

func (a *app) create() *cobra.Command {
	request := wire.NewTask{Settings: wire.TaskPatch{}}
	cmd := verb("create TITLE", "Make a card", func(ctx context.Context, args []string) error {
		request.Settings.Set(cardspec.Title, task.Settings{Title: args[0]})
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
	addSettingFlags(cmd, request.Settings)
	flags := cmd.Flags()
	flags.StringSliceVar(&request.Parents, "parent", nil, "the `id` of a card that must be done first; may be repeated")
	flags.StringVar(&request.IdempotencyKey, "idempotency-key", "", "if an unarchived card has this `key`, return that one")
	flags.BoolVar(&request.Triage, "triage", false, "start in triage, until it is promoted")
	flags.StringVar(&request.InitialStatus, "initial-status", "", "`blocked`, to start so until it is unblocked")
	return cmd
}

func (a *app) edit() *cobra.Command {
	patch := wire.TaskPatch{}
	cmd := verb("edit ID", "Change a card's settings; the value none clears one", func(ctx context.Context, args []string) error {
		if len(patch) == 0 {
			return errNoChange
		}
		return a.change(ctx, "Edited", client.Request{Method: http.MethodPatch, Path: taskPath(args[0]), Body: patch})
	})
	addSettingFlag(cmd, cardspec.Title, patch)
	addSettingFlags(cmd, patch)
	return cmd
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
