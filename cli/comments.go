package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

// maxComment is how many characters of each comment the table has. `andon show` prints them whole.
const maxComment = 80

var commentTable = listTable[wire.Comment]{
	header: []string{"ID", "ADDED", "COMMENT"},
	row: func(c wire.Comment) []string {
		added := relativeTime(c.CreatedAt) + " by " + c.Author
		return []string{fmt.Sprint(c.ID), added, text.Truncate(text.SingleLine(c.Body), maxComment)}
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
