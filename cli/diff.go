package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"andon/internal/text"
	"andon/internal/wire"
)

// diffJSON is what `andon diff --json` prints.
type diffJSON struct {
	Diff string `json:"diff"`
}

func (a *app) diffCommand() *cobra.Command {
	var attempt int
	var sinceReview bool
	cmd := newCommand("diff ID", "Print a card's own work", func(ctx context.Context, args []string) error {
		run, err := a.findRunWithDiff(ctx, args[0], attempt)
		if err != nil {
			return err
		}
		path := fmt.Sprintf("/runs/%d/diff", run.ID)
		if sinceReview {
			path += "?since_review=true"
		}
		data, err := a.client.Download(ctx, path)
		if err != nil {
			return err
		}
		patch := string(data)
		return a.printResult(diffJSON{patch}, func() { fmt.Fprint(a.out, text.PatchForTerminal(patch)) })
	})
	cmd.Flags().IntVar(&attempt, "run", 0, "print the changes as of the run with this attempt `number`")
	cmd.Flags().BoolVar(&sinceReview, "since-review", false, "print only what has changed since a person's last review")
	return cmd
}

// findRunWithDiff is like [app.findRun], but passes over a review or a landing that has no diff of its own.
func (a *app) findRunWithDiff(ctx context.Context, cardID string, attempt int) (wire.Run, error) {
	run, err := a.findRun(ctx, cardID, attempt)
	if err != nil || run.Diffstat != nil || !run.Stage.PastWork() {
		return run, err
	}
	runs, err := a.fetchRuns(ctx, cardID)
	if err != nil {
		return wire.Run{}, err
	}
	earlier := slices.DeleteFunc(runs, func(r wire.Run) bool { return r.Attempt > run.Attempt })
	if work, found := lastRunWithDiff(earlier); found {
		return work, nil
	}
	return run, nil
}

func lastRunWithDiff(runs []wire.Run) (wire.Run, bool) {
	for _, run := range slices.Backward(runs) {
		if run.Diffstat != nil {
			return run, true
		}
	}
	return wire.Run{}, false
}
