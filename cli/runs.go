package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) runsCommand() *cobra.Command {
	return newCommand("runs ID", "List a card's runs", func(ctx context.Context, args []string) error {
		runs, err := a.fetchRuns(ctx, args[0])
		if err != nil {
			return err
		}
		return printList(a, runs, runTable)
	})
}

var runTable = listTable[wire.Run]{
	header:  []string{"ATTEMPT", "OUTCOME", "PROFILE", "STARTED", "TOOK", "DETAIL"},
	row:     runRow,
	ifEmpty: "No attempts yet.",
}

func runRow(run wire.Run) []string {
	outcome := string(task.Running)
	took := "-"
	if run.Outcome != nil {
		outcome = string(*run.Outcome)
		took = text.RoughDuration(time.Duration(*run.DurationMS) * time.Millisecond)
	}
	profile := run.Profile
	if run.Stage.PastWork() {
		profile += " (" + string(run.Stage) + ")"
	}
	attempt := strconv.Itoa(run.Attempt)
	if run.Resumed {
		attempt += " (resumed)"
	}
	return []string{attempt, outcome, profile, relativeTime(run.StartedAt), took, runDetail(run)}
}

// runDetail gives a run's error or summary, followed by its changes and its cost if it has any.
func runDetail(run wire.Run) string {
	detail := text.Truncate(wire.OrZero(cmp.Or(run.Error, run.Summary)), 200)
	if run.Diffstat != nil {
		changes := task.WorktreeChanges{
			Commit:     wire.OrZero(run.Commit),
			Files:      run.Diffstat.Files,
			Insertions: run.Diffstat.Insertions,
			Deletions:  run.Diffstat.Deletions,
		}
		detail += " (" + changes.Describe() + ")"
	}
	if run.ConversationID != nil || run.CostUSD != nil {
		cost := "unknown"
		if run.CostUSD != nil {
			cost = text.Dollars(*run.CostUSD)
		}
		detail += " (cost " + cost + ")"
	}
	if run.GaveUp {
		detail += " (gave up)"
	}
	return detail
}

func (a *app) fetchRuns(ctx context.Context, cardID string) ([]wire.Run, error) {
	return client.List[wire.Run](ctx, a.client, taskPath(cardID)+"/runs", nil)
}

// findRun returns the card's run with the given attempt number, or its latest run if attempt is 0.
func (a *app) findRun(ctx context.Context, cardID string, attempt int) (wire.Run, error) {
	runs, err := a.fetchRuns(ctx, cardID)
	if err != nil {
		return wire.Run{}, err
	}
	if len(runs) == 0 {
		return wire.Run{}, fmt.Errorf("%s has not run yet: `andon show %[1]s` says why", cardID)
	}
	for _, run := range slices.Backward(runs) {
		if attempt == 0 || run.Attempt == attempt {
			return run, nil
		}
	}
	return wire.Run{}, fmt.Errorf("%s has no attempt %d: it has had %s",
		cardID, attempt, text.Count(len(runs), "attempt"))
}
