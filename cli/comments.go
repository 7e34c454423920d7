package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/diff"
	"andon/internal/text"
	"andon/internal/wire"
)

// maxComment is how many characters of each comment the table has. `andon show` prints them whole.
const maxComment = 80

var commentTable = listTable[wire.Comment]{
	header: []string{"ID", "ADDED", "COMMENT"},
	row: func(c wire.Comment) []string {
		added := relativeTime(c.CreatedAt) + " by " + c.Author
		body := text.Truncate(text.SingleLine(c.Body), maxComment)
		if c.Path != nil {
			body = commentPlace(c) + ": " + body
		}
		return []string{fmt.Sprint(c.ID), added, body}
	},
	ifEmpty: "No comments. `andon comment` adds one.",
}

func (a *app) commentsCommand() *cobra.Command {
	return newCommand("comments ID", "List a card's comments", func(ctx context.Context, args []string) error {
		comments, err := client.List[wire.Comment](ctx, a.client, taskPath(args[0])+"/comments", nil)
		if err != nil {
			return err
		}
		return printList(a, comments, commentTable)
	})
}

// commentPlace names the line that a comment is on, in the form that --comment takes.
func commentPlace(c wire.Comment) string {
	sign := ""
	if wire.OrZero(c.Side) == wire.OldSide {
		sign = "-"
	}
	return fmt.Sprintf("%s:%s%d", diff.DisplayPath(wire.OrZero(c.Path)), sign, wire.OrZero(c.Line))
}

func (a *app) printComment(c wire.Comment) {
	a.printLine("\nComment %d by %s, %s%s", c.ID, c.Author, relativeTime(c.CreatedAt), describeReceipt(c))
	if c.Path != nil {
		a.printLine("%s", indent(commentPlace(c)+" | "+text.CodeLine(wire.OrZero(c.Quote))))
	}
	a.printLine("%s", indent(c.Body))
}

// describeReceipt says which attempt has received a comment. A worker's own comment waits for nobody.
func describeReceipt(c wire.Comment) string {
	switch {
	case c.ReceivedBy != nil:
		return fmt.Sprintf(" (received by attempt %d)", *c.ReceivedBy)
	case c.WrittenBy != nil:
		return fmt.Sprintf(" (written by attempt %d)", *c.WrittenBy)
	default:
		return " (no attempt has received it)"
	}
}

// printInterruption confirms `andon comment --interrupt`, which stops nothing if the card was only queued.
func (a *app) printInterruption(done string, card wire.Task) error {
	if err := a.printCardStatus(done, card); err != nil || a.json {
		return err
	}
	switch {
	case !card.Stopping:
		a.printLine("No agent was running, so none was stopped. Its next attempt gets the comment.")
	case card.Status.Queued():
		a.printLine("Its agent is being stopped, and its next attempt gets the comment.")
	default:
		a.printLine("Its agent is being stopped, but the card will not continue by itself: %s",
			wire.OrZero(card.BlockReason))
	}
	return nil
}
