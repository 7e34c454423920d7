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
	a.printLine("\nComment %d by %s, %s", c.ID, c.Author, relativeTime(c.CreatedAt))
	if c.Path != nil {
		a.printLine("%s", indent(commentPlace(c)+" | "+diff.Visible(wire.OrZero(c.Quote))))
	}
	a.printLine("%s", indent(c.Body))
}
