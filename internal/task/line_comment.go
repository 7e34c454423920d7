package task

import (
	"fmt"

	"andon/internal/fault"
	"andon/internal/limit"
)

// MaxLineComments limits the comments of one request for changes, so that all of them fit in a worker's context.
const MaxLineComments = 200

// LineRef is a line of a card's diff.
type LineRef struct {
	Path   string `json:"path,omitempty"`
	Number int    `json:"number,omitempty"`
	// Old is true if the line is one of the file as it was before the card changed it.
	Old bool `json:"old,omitempty"`
	// Quote is the text of the line.
	Quote string `json:"quote,omitempty"`
	// Commit is the [WorktreeChanges.Commit] of the diff.
	Commit string `json:"commit,omitempty"`
}

// String returns the line's place, as in "totals.py:14".
func (l LineRef) String() string {
	return fmt.Sprintf("%s:%d", l.Path, l.Number)
}

// LineComment is a comment on a line, before it is sent.
type LineComment struct {
	Line LineRef
	Body string
}

// CheckLineCommentCount refuses a request for changes that has too many comments.
func CheckLineCommentCount(n int) error {
	if n > MaxLineComments {
		return fault.Field("comments", "comments has %d entries, and the limit is %d", n, MaxLineComments)
	}
	return nil
}

func (c *Change) addLineComments(comments []LineComment) error {
	if err := CheckLineCommentCount(len(comments)); err != nil {
		return err
	}
	for _, comment := range comments {
		if err := limit.Note.Require("comments", comment.Body); err != nil {
			return err
		}
		if err := c.addComment("comments", comment.Body); err != nil {
			return err
		}
		c.Comments[len(c.Comments)-1].Line = comment.Line
	}
	return nil
}
