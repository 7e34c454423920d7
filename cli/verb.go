package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
)

// failure is an error of a command that was typed correctly. All others are usage errors.
type failure struct{ error }

// misuse is an error in how a command was typed that only shows once it runs.
type misuse struct{ error }

var errNoChange = misuse{errors.New("edit needs a flag that says what to change")}

// verb makes a command. Its usage line says how many arguments it takes:
// each WORD is needed, each [WORD] is optional, and WORD... may be repeated.
func verb(use, short string, run func(ctx context.Context, args []string) error) *cobra.Command {
	words := strings.Fields(use)[1:]
	needed := len(words) - strings.Count(use, "[")
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < needed {
				return fmt.Errorf("%s needs %s", cmd.Name(), strings.Join(words[len(args):needed], " and "))
			}
			if len(args) > len(words) && !strings.Contains(use, "...") {
				return fmt.Errorf("%s is one argument too many for `%s`; put quotes around text that has spaces", text.Quote(args[len(words)]), use)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			err := run(cmd.Context(), args)
			if wrong := (misuse{}); err == nil || errors.As(err, &wrong) {
				return wrong.error
			}
			if errors.Is(err, context.Canceled) {
				err = errors.New("interrupted")
			}
			return failure{err}
		},
	}
}

// group makes a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: showHelp}
	cmd.AddCommand(commands...)
	return cmd
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// listing makes a verb that prints a whole list as a table.
func listing[T any](a *app, name, short, path, ifEmpty, header string, row func(T) []string) *cobra.Command {
	cmd := verb(name, short, func(ctx context.Context, _ []string) error {
		items, err := client.List[T](ctx, a.client, path, nil)
		if err != nil {
			return err
		}
		return printList(a, items, ifEmpty, header, row)
	})
	if name == "list" {
		cmd.Aliases = []string{"ls"}
	}
	return cmd
}

type removedJSON struct {
	Removed string `json:"removed"`
}

// remove makes the rm of a subscription, a watchdog or a token.
func (a *app) remove(noun string, path func(string) string) *cobra.Command {
	return verb("rm NAME", "Remove a "+noun, func(ctx context.Context, args []string) error {
		if _, _, err := client.Do[struct{}](ctx, a.client, client.Request{Method: http.MethodDelete, Path: path(args[0])}); err != nil {
			return err
		}
		return a.print(removedJSON{args[0]}, func() { a.say("Removed %s", args[0]) })
	})
}

func require(cmd *cobra.Command, flags ...string) *cobra.Command {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag)) // it fails only for a flag that does not exist
	}
	return cmd
}

// takesName lets a new thing's name be its argument, or a flag like its other fields.
func takesName(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "name", "", "its `name`, if that is not the argument")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if (*name == "") == (len(args) == 0) {
			return errors.New("add needs one NAME")
		}
		*name += strings.Join(args, "")
		return nil
	}
}

// untilInterrupted is the error of a command that is meant to be ended with Ctrl-C.
func untilInterrupted(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
