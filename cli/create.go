package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/wire"
)

func (a *app) createCommand() *cobra.Command {
	request := wire.NewTask{Settings: wire.TaskPatch{}}
	var file string
	cmd := newCommand("create [TITLE]", "Create a card", func(ctx context.Context, args []string) error {
		if len(args) > 0 {
			request.Settings.Set(cardspec.Title, task.Settings{Title: args[0]})
		}
		if file == "" {
			return a.createCard(ctx, request)
		}
		fromFile, err := readCardFile(file)
		if err != nil {
			return err
		}
		if len(args) == 0 && fromFile.Title == "" {
			return fmt.Errorf("%s has no title: add a line such as `title: Back up`, or give a TITLE", fileName(file))
		}
		return a.createCard(ctx, overlay(wire.FromDraft(fromFile), request))
	})
	optionalTitle := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && file == "" {
			return errors.New("create needs TITLE, or a --file that describes the card")
		}
		return optionalTitle(cmd, args)
	}
	cmd.Example = `  andon create "Rebuild the search index" --assignee shell --max-retries 3 --body './reindex.sh'
  andon create --file pipeline.yaml
  andon create "Add gift cards" --assignee coder --plan`
	addSettingFlags(cmd, request.Settings)
	flags := cmd.Flags()
	flags.StringVar(&file, "file", "", "read the card and its steps from a YAML `file`, or from stdin with -")
	flags.StringSliceVar(&request.Parents, "parent", nil, "the `id` of a card that must be done first; may be repeated")
	flags.StringVar(&request.IdempotencyKey, "idempotency-key", "",
		"if an unarchived card has this `key`, return that card instead")
	flags.BoolVar(&request.Triage, "triage", false, "keep the card in triage until it is promoted")
	flags.StringVar(&request.InitialStatus, "initial-status", "",
		"`blocked` keeps the card from running until it is unblocked")
	return cmd
}

func (a *app) createCard(ctx context.Context, newCard wire.NewTask) error {
	request := client.Request{Method: http.MethodPost, Path: "/tasks", Body: newCard}
	card, status, err := client.Do[wire.Task](ctx, a.client, request)
	if err != nil {
		return err
	}
	if status == http.StatusCreated {
		return a.printCardStatus("Created", card)
	}
	if a.json {
		// The JSON of an existing card looks like that of a new one, so the difference is reported on stderr.
		a.warn("%s already exists with that idempotency key; nothing was created", card.ID)
	}
	return a.printCardStatus("Nothing was created, as that idempotency key already exists on", card)
}
