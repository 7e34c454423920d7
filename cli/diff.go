package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/internal/text"
)

// diffJSON is what `andon diff --json` prints.
type diffJSON struct {
	Diff string `json:"diff"`
}

func (a *app) diffCommand() *cobra.Command {
	var attempt int
	run := func(ctx context.Context, args []string) error {
		return a.printDiff(ctx, args[0], attempt)
	}
	cmd := newCommand("diff ID", "Print what a card has changed in its worktree", run)
	cmd.Flags().IntVar(&attempt, "run", 0, "print the changes as of the run with this attempt `number`")
	return cmd
}

func (a *app) printDiff(ctx context.Context, cardID string, attempt int) error {
	run, err := a.findRun(ctx, cardID, attempt)
	if err != nil {
		return err
	}
	data, err := a.client.Download(ctx, fmt.Sprintf("/runs/%d/diff", run.ID))
	if err != nil {
		return err
	}
	diff := string(data)
	return a.printResult(diffJSON{diff}, func() { fmt.Fprint(a.out, text.Plain(diff)) })
}
