package api

import (
	"context"

	"andon/internal/access"
	"andon/internal/task"
	"andon/internal/wire"
)

func (s *server) actionRoutes() {
	action(s, "edit-task", "PATCH /tasks/{id}", "Edit a card", func(b wire.TaskPatch) task.Action {
		return task.Edit(b.Apply)
	})
	action(s, "comment", "POST /tasks/{id}/comments", "Comment on a card", func(b wire.NewComment) task.Action {
		return task.AddComment(b.Body)
	})
	action(s, "heartbeat", "POST /tasks/{id}/heartbeat", "Show that a running card is alive", func(b wire.Note) task.Action {
		return task.Heartbeat(b.Note)
	})
	action(s, "block", "POST /tasks/{id}/block", "Stop a card until a person releases it", func(b wire.Block) task.Action {
		return task.Block(b.Reason, task.BlockKind(b.Kind))
	})
	action(s, "unblock", "POST /tasks/{id}/unblock", "Queue a blocked card with a fresh budget", func(b wire.Unblock) task.Action {
		return task.Unblock(b.Reason)
	})
	action(s, "promote", "POST /tasks/{id}/promote", "Queue a card and forget its blocks", func(b wire.Note) task.Action {
		return task.Promote(b.Note)
	})
	action(s, "complete", "POST /tasks/{id}/complete", "Mark a card as done, or approve it", func(b wire.Complete) task.Action {
		return task.Complete(task.Handoff(b))
	})
	action(s, "request-changes", "POST /tasks/{id}/request-changes", "Send a card back from review", func(b wire.RequestChanges) task.Action {
		return task.RequestChanges(b.Reason)
	})
	action(s, "reclaim", "POST /tasks/{id}/reclaim", "Stop a card's worker and queue it again", func(none) task.Action {
		return task.Reclaim
	})
	action(s, "archive", "POST /tasks/{id}/archive", "Take a card off the board", func(none) task.Action {
		return task.Archive
	})
	action(s, "reopen", "POST /tasks/{id}/reopen", "Queue a done or archived card again", func(none) task.Action {
		return task.Reopen
	})
}

// actionInput leaves the body optional. The rule refuses the lack of what it needs.
type actionInput[T any] struct {
	TaskPath
	Body *T
}

// action registers an endpoint that applies a rule to a card, and answers with the card as it landed.
func action[T any](s *server, id, pattern, summary string, rule func(T) task.Action) {
	route(s, id, pattern, summary, func(ctx context.Context, in *actionInput[T]) (wire.Task, error) {
		card, err := s.store.Tasks.Apply(ctx, in.id(), access.CallerOf(ctx).Name, rule(wire.OrZero(in.Body)))
		return wire.FromCard(card), err
	})
}
