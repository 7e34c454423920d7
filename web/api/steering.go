package api

import (
	"context"
	"errors"
	"fmt"

	"andon/internal/task"
	"andon/internal/wire"
)

// withNewComments makes a tool's call, and returns the comments that its worker has not been given yet.
// They then count as received, so if the call fails, its error has them instead.
func (s *server) withNewComments(
	ctx context.Context, run task.Run, tool wire.Tool, call func() error,
) ([]wire.Comment, error) {
	if tool.IsVerdict() && (run.Agent == "" || tool == wire.BlockTool) {
		// This verdict is never refused for a comment, and the worker could not act on one after it.
		return []wire.Comment{}, call()
	}
	taken, err := s.store.Runs.TakeComments(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	if tool.IsVerdict() && len(taken) > 0 {
		err = task.ErrUnreadComments
	} else if err = call(); errors.Is(err, task.ErrUnreadComments) {
		// A comment has come in this very moment. If it cannot be taken now, the worker's next call gets it.
		taken, _ = s.store.Runs.TakeComments(ctx, run.ID)
	}

	comments := wire.ConvertAll(taken, wire.FromComment)
	if err != nil && len(comments) > 0 {
		return nil, fmt.Errorf("%w.\n\n%s", err, wire.DescribeNewComments(comments))
	}
	return comments, err
}
