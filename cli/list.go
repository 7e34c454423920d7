package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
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

func (a *app) list() *cobra.Command {
	var status task.Status
	var assignee, tenant, search string
	var archived bool
	cmd := verb("list", "List cards, oldest first", func(ctx context.Context, _ []string) error {
		cards, err := client.List[wire.Task](ctx, a.client, "/tasks", url.Values{
			"status": {string(status)}, "assignee": {assignee}, "tenant": {tenant}, "search": {search},
			"archived": {strconv.FormatBool(archived)},
		})
		if err != nil {
			return err
		}
		ifEmpty := "No cards found. `andon create` makes one."
		if cmp.Or(string(status), assignee, tenant, search) != "" {
			ifEmpty = "No cards match."
		}
		return printList(a, cards, ifEmpty, "ID\tSTATUS\tASSIGNEE\tTITLE\tNOTE", func(c wire.Task) []string {
			return []string{string(c.ID), string(c.Status), orDash(c.Assignee), text.Truncate(c.Title, 50), text.Truncate(cardNote(c), 100)}
		})
	})
	cmd.Aliases = []string{"ls"}
	cmd.Flags().Func("status", "only cards with this `status`", parsed(&status, task.ParseStatus))
	cmd.Flags().StringVar(&assignee, "assignee", "", "only this `profile`'s cards")
	cmd.Flags().StringVar(&tenant, "tenant", "", "only this `tenant`'s cards")
	cmd.Flags().StringVar(&search, "search", "", "only cards with these `words` in their title, body or error")
	cmd.Flags().BoolVar(&archived, "archived", false, "include archived cards")
	return cmd
}

func cardNote(c wire.Task) string {
	if c.Waiting != nil {
		return waitingWords(*c.Waiting)
	}
	return wire.OrZero(cmp.Or(c.BlockReason, c.Result))
}

func (a *app) stats() *cobra.Command {
	return verb("stats", "Count the cards by status and assignee", func(ctx context.Context, _ []string) error {
		stats, err := client.Get[wire.Stats](ctx, a.client, "/stats")
		if err != nil {
			return err
		}
		return a.print(stats, func() {
			header, statuses := "ASSIGNEE", task.Statuses[:slices.Index(task.Statuses, task.Archived)]
			for _, status := range statuses {
				header += "\t" + strings.ToUpper(string(status))
			}
			row := func(name string, counts map[task.Status]int) []string {
				return append([]string{name}, wire.List(statuses, func(s task.Status) string { return fmt.Sprint(counts[s]) })...)
			}
			rows := wire.List(slices.Sorted(maps.Keys(stats.ByAssignee)), func(name string) []string { return row(name, stats.ByAssignee[name]) })
			a.table(header, append(rows, row("(all)", stats.ByStatus)))
			if age := stats.OldestReadyAgeSeconds; age != nil {
				a.say("\nThe oldest ready card has waited %s.", text.RoughDuration(time.Duration(*age)*time.Second))
			}
		})
	})
}
