package templates

import (
	"fmt"
	"strings"

	"andon/internal/diff"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// These are the fields that name the line of a new comment.
const (
	LineField    = "line"
	OldSideField = "old"
)

// LineComment is a comment on a line. It has been sent, or else it is a draft of the person who sees it.
type LineComment struct {
	task.LineComment
	Author string
	// DraftID is zero for a comment that has been sent.
	DraftID    int64
	IsMarkdown bool
}

// LineComments lists those of a card's comments that are on a line, and then a person's drafts.
func LineComments(card store.CardDetails, drafts store.DraftList) []LineComment {
	var comments []LineComment
	for _, c := range card.Comments {
		if c.Line.Path != "" {
			comments = append(comments, LineComment{
				LineComment: task.LineComment{Line: c.Line, Body: c.Body},
				Author:      c.Author,
				IsMarkdown:  commentIsMarkdown(card, c),
			})
		}
	}
	for _, draft := range drafts {
		comments = append(comments, LineComment{draft.LineComment, draft.Author, draft.ID, true})
	}
	return comments
}

// currentComments returns the sent comments on the lines of a card's work as it stands.
func (v CardView) currentComments() []task.Comment {
	var comments []task.Comment
	for _, c := range v.Comments {
		if v.Changes != nil && c.Line.Path != "" && c.Line.Commit == v.Changes.Commit {
			comments = append(comments, c)
		}
	}
	return comments
}

func (d Diff) commentsOn(file diff.File) []LineComment {
	var comments []LineComment
	for _, comment := range d.Comments {
		if diff.DisplayPath(comment.Line.Path) == file.PathOn(comment.Line.Old) {
			comments = append(comments, comment)
		}
	}
	return comments
}

// isAt reports whether the comment is about a line of the diff that ends at a commit.
// Only the new side of its own commit is sure to be numbered as it was. Anywhere else, the code must be the same too.
func (c LineComment) isAt(line diff.Line, commit string) bool {
	at := c.Line
	switch {
	case at.Old:
		return line.Old == at.Number && isSameCode(line.Text, at.Quote)
	case at.Commit == commit:
		return line.New == at.Number
	default:
		return (line.New == at.Number || line.Old == at.Number) && isSameCode(line.Text, at.Quote)
	}
}

// isSameCode compares only the start of two lines, because a quote is shortened.
func isSameCode(a, b string) bool {
	start := func(line string) string { return text.Truncate(strings.TrimSpace(line), 80) }
	return start(a) == start(b)
}

// describeLine names a line, as in "totals.py:14".
func describeLine(line task.LineRef) string {
	line.Path = diff.DisplayPath(line.Path)
	if line.Old {
		return line.String() + ", before the change"
	}
	return line.String()
}

// fileURL returns the address of the card's diff, narrowed to a file.
func fileURL(card task.ID, path string) string {
	return diffURL(TaskURL(card), AllChanges, diff.DisplayPath(path), 0)
}

func draftURL(card task.ID, draft int64) string {
	return fmt.Sprint(actionURL(card, "drafts/"), draft)
}
