package cli

import (
	"cmp"
	"context"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) listCommand() *cobra.Command {
	var status task.Status
	var assignee, tenant, search, partOf, schedule, trigger string
	var archived bool
	var sortCards cardOrder
	cmd := newCommand("list", "List cards, oldest first", func(ctx context.Context, _ []string) error {
		cards, err := client.List[wire.Task](ctx, a.client, "/tasks", url.Values{
			"status":   {string(status)},
			"assignee": {assignee},
			"tenant":   {tenant},
			"search":   {search},
			"part_of":  {partOf},
			"schedule": {schedule},
			"trigger":  {trigger},
			"archived": {strconv.FormatBool(archived)},
		})
		if err != nil {
			return err
		}
		if sortCards != nil {
			sortCards(cards)
		}
		table := cardTable
		if cmp.Or(string(status), assignee, tenant, search, partOf, schedule, trigger) != "" {
			table.ifEmpty = "No cards match."
		}
		return printList(a, cards, table)
	})
	cmd.Aliases = []string{"ls"}
	cmd.Flags().Func("status", "only cards with this `status`", parseInto(&status, task.ParseStatus))
	cmd.Flags().StringVar(&assignee, "assignee", "", "only this `profile`'s cards")
	cmd.Flags().StringVar(&tenant, "tenant", "", "only this `tenant`'s cards")
	cmd.Flags().StringVar(&search, "search", "", "only cards with these `words` in their title, body or error")
	cmd.Flags().StringVar(&partOf, "part-of", "", "only the steps of the card with this `id`")
	cmd.Flags().StringVar(&schedule, "schedule", "", "only the cards that the schedule with this `name` has created")
	cmd.Flags().StringVar(&trigger, "trigger", "", "only the cards that the trigger with this `name` has created")
	cmd.Flags().BoolVar(&archived, "archived", false, "include archived cards")
	cmd.Flags().Func("sort", "the `order`: "+text.JoinOr(cardOrderNames()), parseInto(&sortCards, parseCardOrder))
	return cmd
}

var cardTable = listTable[wire.Task]{
	header: []string{"ID", "STATUS", "ASSIGNEE", "TITLE", "NOTE"},
	row: func(card wire.Task) []string {
		return []string{
			string(card.ID),
			statusLabel(card),
			orDash(card.Assignee),
			text.Truncate(titleInList(card), 50),
			text.Truncate(cardNote(card), 100),
		}
	},
	ifEmpty: "No cards found. `andon create` creates one.",
}

// titleInList puts a step's card before its title, which is often only a word.
func titleInList(card wire.Task) string {
	if card.PartOf == nil {
		return card.Title
	}
	return string(*card.PartOf) + " › " + card.Title
}
