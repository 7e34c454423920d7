package wire

import (
	"fmt"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// ToolReply is the reply to a worker's tool, which also brings it the comments that people have left meanwhile.
type ToolReply interface {
	Deliver(comments []Comment)
}

// NewComments is the part of a [ToolReply] that has those comments.
type NewComments struct {
	Comments []Comment `json:"comments" doc:"The comments that have come since the worker's context or last call."`
}

// Deliver adds the comments to the reply.
func (n *NewComments) Deliver(comments []Comment) { n.Comments = comments }

// Deliver adds the comments to the reply, under a key of their own.
func (s *WorkerShow) Deliver(comments []Comment) { s.NewComments = comments }

// WorkerRun is the reply to a tool that acts on the worker's own card.
type WorkerRun struct {
	Run
	NewComments
}

// WorkerCreated is the reply to a tool that creates a card.
type WorkerCreated struct {
	Task
	NewComments
}

// WorkerEmitted is the reply to a tool that appends an event.
type WorkerEmitted struct {
	Appended
	NewComments
}

// maxDescribedComment keeps a comment within what each agent passes on whole, at four bytes for a character.
const maxDescribedComment = 5000

// DescribeNewComments returns the text in which a model reads the comments of a [ToolReply], or "" if there are none.
func DescribeNewComments(comments []Comment) string {
	if len(comments) == 0 {
		return ""
	}
	var b strings.Builder
	for _, comment := range comments {
		body := text.Truncate(comment.Body, maxDescribedComment)
		if body != comment.Body {
			body += "\n[This comment is cut. Read all of it with kanban_show, or `andon worker show`.]"
		}
		fmt.Fprintf(&b, "New %s, from %s:\n%s\n\n", task.NameComment(comment.ID), comment.Author, body)
	}
	return b.String() + "Take this into account before you go on."
}
