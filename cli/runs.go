package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) runsCommand() *cobra.Command {
	var outcome, search string
	var newest int
	cmd := newCommand("runs [ID]", "List a card's runs, or the newest of all cards",
		func(ctx context.Context, args []string) error {
			filters := url.Values{"outcome": {outcome}, "search": {search}}
			table := runTable
			switch {
			case len(args) == 0:
				table = boardRunTable
				newest = cmp.Or(newest, defaultNewestRuns)
			case args[0] == "": // A script whose variable is empty must not get the runs of every card.
				return usageError{errors.New("the card's id is empty")}
			default:
				filters.Set("task_id", args[0])
			}
			if outcome != "" || search != "" {
				table.ifEmpty = "No runs match."
			}
			runs, err := a.findRuns(ctx, filters, newest)
			if err != nil {
				return err
			}
			return printList(a, runs, table)
		})
	cmd.Flags().StringVar(&outcome, "outcome", "", "only runs with this `outcome`, or group such as failed or running")
	cmd.Flags().StringVar(&search, "search", "", "only runs with these `words` in their card's title, error or summary")
	cmd.Flags().IntVar(&newest, "last", 0, "only this `number` of the newest runs (default 50 without an ID)")
	return cmd
}

// defaultNewestRuns is how many runs are listed of the whole board.
const defaultNewestRuns = 50

// findRuns returns the runs that pass some filters, oldest first. Unless newest is 0, it returns only that many.
func (a *app) findRuns(ctx context.Context, filters url.Values, newest int) ([]wire.Run, error) {
	if newest == 0 {
		runs, err := client.List[wire.Run](ctx, a.client, "/runs", filters)
		slices.Reverse(runs)
		return runs, err
	}
	if newest < 0 || newest > limit.MaxPageSize {
		return nil, usageError{fmt.Errorf("--last must be from 1 to %d", limit.MaxPageSize)}
	}
	filters.Set("limit", strconv.Itoa(newest))
	page, err := client.Get[wire.Page[wire.Run]](ctx, a.client, "/runs?"+filters.Encode())
	slices.Reverse(page.Items)
	return page.Items, err
}

var boardRunTable = listTable[wire.Run]{
	header:  slices.Concat([]string{"CARD"}, runTable.header),
	row:     func(run wire.Run) []string { return slices.Concat([]string{string(run.TaskID)}, runRow(run)) },
	ifEmpty: "No runs yet.",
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
	if run.StoppedBy != nil {
		detail += " (stopped by " + *run.StoppedBy + ")"
	}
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
	return strings.TrimSpace(detail)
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
