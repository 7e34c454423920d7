package cli

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) statsCommand() *cobra.Command {
	return newCommand("stats", "Count the cards by status and assignee", a.runStats)
}

func (a *app) runStats(ctx context.Context, _ []string) error {
	stats, err := client.Get[wire.Stats](ctx, a.client, "/stats")
	if err != nil {
		return err
	}
	return a.printResult(stats, func() { a.printStats(stats) })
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
