package cli

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) statsCommand() *cobra.Command {
	query := url.Values{}
	run := func(ctx context.Context, _ []string) error {
		stats, err := client.Get[wire.Stats](ctx, a.client, "/stats?"+query.Encode())
		if err != nil {
			return err
		}
		return a.printResult(stats, func() {
			a.printStats(stats)
			// A board of scripts has no costs, and says so only if it is asked for them.
			if stats.Costs.Runs > 0 || len(query) > 0 {
				a.printCosts(stats.Costs, query.Get("profile"))
			}
		})
	}
	cmd := newCommand("stats", "Count the cards by status and assignee, and total what agents have cost", run)
	cmd.Example = "  andon stats --since 24h\n  andon stats --since 2027-02-01 --until 2027-03-01 --profile coder"
	addPeriodFlag(cmd, query, "since", "total the runs since this `time`, such as 30d or 2027-03-01 (default 7d)")
	addPeriodFlag(cmd, query, "until", "total the runs before this `time`; without --since, all of them")
	cmd.Flags().Func("profile", "total only the runs of the profile with this `name`", func(name string) error {
		query.Set("profile", name)
		return nil
	})
	return cmd
}

func addPeriodFlag(cmd *cobra.Command, query url.Values, name, usage string) {
	cmd.Flags().Func(name, usage, func(s string) error {
		at, err := parsePastTime(s, time.Now())
		if err != nil {
			return err
		}
		query.Set(name, strconv.FormatInt(at.Unix(), 10))
		return nil
	})
}

// parsePastTime parses a time, or how long ago it was.
func parsePastTime(s string, now time.Time) (time.Time, error) {
	// A small number such as 7 has lost its unit, and is meant neither as seconds ago nor as a time in 1970.
	number, err := strconv.ParseFloat(s, 64)
	isNumber := err == nil
	if ago, err := input.Duration("the time", s); err == nil && !isNumber {
		return now.Add(-ago), nil
	}
	if at, err := input.Time("the time", s, time.Local); err == nil && (!isNumber || number >= 1e9) {
		return at, nil
	}
	return time.Time{}, errors.New("use a time ago such as 12h or 7d, " +
		"a time such as 2027-03-01 or 2027-03-01T04:00, or Unix seconds")
}

func (a *app) printStats(stats wire.Stats) {
	// Archived is the last status, and it gets no column.
	statuses := task.Statuses[:slices.Index(task.Statuses, task.Archived)]
	header := []string{"ASSIGNEE"}
	for _, status := range statuses {
		header = append(header, strings.ToUpper(string(status)))
	}
	countRow := func(name string, counts map[task.Status]int) []string {
		row := []string{name}
		for _, status := range statuses {
			row = append(row, strconv.Itoa(counts[status]))
		}
		return row
	}

	rows := [][]string{header}
	for _, assignee := range slices.Sorted(maps.Keys(stats.ByAssignee)) {
		rows = append(rows, countRow(assignee, stats.ByAssignee[assignee]))
	}
	rows = append(rows, countRow("(all)", stats.ByStatus))
	a.printTable(rows)

	if seconds := stats.OldestReadyAgeSeconds; seconds != nil {
		a.printLine("\nThe oldest ready card has waited %s.", text.RoughDuration(time.Duration(*seconds)*time.Second))
	}
}
