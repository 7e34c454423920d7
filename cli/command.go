package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"andon/internal/text"
)

// runtimeError marks the failure of a command that was typed correctly, which exits with [exitFailure].
// Any other error that reaches [Main], such as one from cobra, exits with [exitUsage].
type runtimeError struct{ error }

// usageError is how a [runFunc] reports a mistake in the command line that cobra could not detect.
type usageError struct{ error }

var errNothingToEdit = usageError{errors.New("edit needs a flag that says what to change")}

// runFunc does the work of a command. It gets only as many arguments as the command's usage line allows.
type runFunc func(ctx context.Context, args []string) error

// newCommand creates a command. Its usage line says how many arguments it takes:
// each WORD is required, each [WORD] is optional, and WORD... may be repeated.
func newCommand(usage, summary string, run runFunc) *cobra.Command {
	return &cobra.Command{
		Use:   usage,
		Short: summary,
		Args:  checkArgCount,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := run(cmd.Context(), args)
			if err == nil {
				return nil
			}
			if _, ok := errors.AsType[usageError](err); ok {
				return err
			}
			if errors.Is(err, context.Canceled) {
				return runtimeError{errors.New("interrupted")}
			}
			return runtimeError{err}
		},
	}
}

// argNames returns what a command's usage line calls its arguments, such as ID and [NOTE].
func argNames(cmd *cobra.Command) []string {
	return strings.Fields(cmd.Use)[1:]
}

func checkArgCount(cmd *cobra.Command, args []string) error {
	names := argNames(cmd)
	required := len(names) - strings.Count(cmd.Use, "[")
	if len(args) < required {
		return fmt.Errorf("%s needs %s", cmd.Name(), strings.Join(names[len(args):required], " and "))
	}
	if len(args) > len(names) && !strings.Contains(cmd.Use, "...") {
		return fmt.Errorf("%s is one argument too many for `%s`; put quotes around text that has spaces",
			text.Quote(args[len(names)]), cmd.Use)
	}
	return nil
}

// newParentCommand creates a command that only holds subcommands.
func newParentCommand(name, summary string, subcommands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: showHelp}
	cmd.AddCommand(subcommands...)
	return cmd
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		// This fails only if the flag does not exist, which is a bug.
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// acceptSingularFlags lets each of the named flags be typed without its final s, as in --header for --headers.
func acceptSingularFlags(flags *pflag.FlagSet, plurals ...string) {
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if slices.Contains(plurals, name+"s") {
			name += "s"
		}
		return pflag.NormalizedName(name)
	})
}

// ignoreInterrupt drops the error that Ctrl-C causes, for commands that normally end that way.
func ignoreInterrupt(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
