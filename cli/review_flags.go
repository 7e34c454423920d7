package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// addCommentFlag adds --comment, which may be repeated. Each use calls set with all of the comments so far.
func addCommentFlag(cmd *cobra.Command, set func(comments json.RawMessage)) {
	const usage = "A comment on a line, as `PATH:LINE:TEXT`. Put - before the number of a removed line. Repeatable."
	var comments []wire.LineComment
	cmd.Flags().Func("comment", usage, func(s string) error {
		comment, err := parseLineComment(s)
		if err != nil {
			return err
		}
		comments = append(comments, comment)
		encoded, err := json.Marshal(comments)
		set(encoded)
		return err
	})
}

// lineComment ends the path at the first number between colons, so both the path and the text may have colons.
var lineComment = regexp.MustCompile(`(?s)^(.+?):(-?)(\d{1,9}): *(.*)$`)

func parseLineComment(s string) (wire.LineComment, error) {
	match := lineComment.FindStringSubmatch(s)
	if match == nil {
		return wire.LineComment{}, errors.New("write PATH:LINE:TEXT, as in 'cart.go:42:Round this to cents'")
	}
	line, _ := strconv.Atoi(match[3]) // Nine digits always fit.
	comment := wire.LineComment{Path: match[1], Line: line, Body: match[4]}
	if match[2] == "-" {
		comment.Side = wire.OldSide
	}
	return comment, nil
}

// addKeepFlags adds --keep-card and --keep-base, which may be repeated. Each use calls set with every choice so far.
func addKeepFlags(cmd *cobra.Command, set func(choices json.RawMessage)) {
	choices := map[string]task.Side{}
	for _, side := range []task.Side{task.CardSide, task.BaseSide} {
		usage := fmt.Sprintf("Keep the %s's version of the file at this `path`. Repeatable.", side)
		cmd.Flags().Func("keep-"+string(side), usage, func(path string) error {
			if earlier, chosen := choices[path]; chosen && earlier != side {
				return fmt.Errorf("only one version of %s can be kept", text.Quote(path))
			}
			choices[path] = side
			encoded, err := json.Marshal(choices)
			set(encoded)
			return err
		})
	}
}
