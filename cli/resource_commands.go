package cli

import (
	"context"
	"errors"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
)

// This file has the commands that profiles, schedules, subscriptions, watchdogs and tokens have in common.

// newListCommand creates a command that fetches every item at an API path, and prints them as a table.
func newListCommand[T any](a *app, name, summary, path string, table listTable[T]) *cobra.Command {
	cmd := newCommand(name, summary, func(ctx context.Context, _ []string) error {
		items, err := client.List[T](ctx, a.client, path, nil)
		if err != nil {
			return err
		}
		return printList(a, items, table)
	})
	if name == "list" {
		cmd.Aliases = []string{"ls"}
	}
	return cmd
}

// removedJSON is what a command that removes something prints with --json.
type removedJSON struct {
	Removed string `json:"removed"`
}

// removeByName returns a [runFunc] that deletes the resource that its argument names.
func (a *app) removeByName(pathOf func(name string) string) runFunc {
	return func(ctx context.Context, args []string) error {
		name := args[0]
		request := client.Request{Method: http.MethodDelete, Path: pathOf(name)}
		if _, _, err := client.Do[struct{}](ctx, a.client, request); err != nil {
			return err
		}
		return a.printResult(removedJSON{name}, func() { a.printLine("Removed %s", name) })
	}
}

// addNameFlag lets an add command take the new resource's name either as its argument or as --name.
func addNameFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "name", "", "its `name`, if you do not give that as the argument")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		hasFlag := *name != ""
		hasArg := len(args) > 0
		if hasFlag == hasArg {
			return errors.New("add needs one NAME")
		}
		if hasArg {
			*name = args[0]
		}
		return nil
	}
}
