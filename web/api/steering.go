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
	if !bringsComments(tool, run) {
		return []wire.Comment{}, call()
	}
	taken, err := s.store.Runs.TakeComments(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	if !tool.IsVerdict() {
		err = call()
	} else if len(taken) > 0 {
		err = task.ErrUnreadComments
	} else if err = s.giveVerdict(ctx, run, call); errors.Is(err, task.ErrUnreadComments) {
		// A comment has come in this very moment. If it cannot be taken now, the worker's next call gets it.
		taken, _ = s.store.Runs.TakeComments(ctx, run.ID)
	}

	comments := wire.ConvertAll(taken, wire.FromComment)
	if err != nil && len(comments) > 0 {
		return nil, fmt.Errorf("%w.\n\n%s", err, wire.DescribeNewComments(comments))
	}
	return comments, err
}

// giveVerdict makes the call of an agent that has been given every comment, if its model has also read them.
func (s *server) giveVerdict(ctx context.Context, run task.Run, call func() error) error {
	if err := s.host.CheckCommentsRead(ctx, run.ID); err != nil {
		return err
	}
	return call()
}

// bringsComments reports whether a comment in the reply to a tool would reach a worker that can act on it.
func bringsComments(tool wire.Tool, run task.Run) bool {
	if tool.IsVerdict() {
		// Any other verdict is never refused for a comment, and nothing follows it.
		return run.Agent != "" && tool != wire.BlockTool
	}
	return run.Agent == "" || run.AgentHasStarted()
}
