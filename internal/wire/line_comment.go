package wire

import (
	"cmp"
	"path"

	"andon/internal/limit"
	"andon/internal/task"
)

// LineComment is a comment on one line of a card's work, in a request for changes.
type LineComment struct {
	Path string `json:"path" doc:"The file, as the diff names it: from the top of the repository."`
	Line int    `json:"line" doc:"The number of the line, counted from 1."`
	Body string `json:"body" doc:"What is wrong there, and what would fix it."`
	Side string `json:"side,omitempty" doc:"old for a line that was removed, with its path and number from before the change. By default it is new."`
}

// The sides of a diff that a comment can be on.
const (
	NewSide = "new"
	OldSide = "old"
)

// ParseLineComments converts comments, whose code has yet to be quoted.
func ParseLineComments(comments []LineComment) ([]task.LineComment, error) {
	var parsed []task.LineComment
	for _, comment := range comments {
		side, err := limit.OneOf("side", cmp.Or(comment.Side, NewSide), []string{NewSide, OldSide})
		if err != nil {
			return nil, err
		}
		line := task.LineRef{Path: path.Clean(comment.Path), Number: comment.Line, Old: side == OldSide}
		parsed = append(parsed, task.LineComment{Line: line, Body: comment.Body})
	}
	return parsed, nil
}
