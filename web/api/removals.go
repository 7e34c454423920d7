package api

import (
	"context"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) removalRoutes() {
	route(s, "remove-task", "DELETE /tasks/{id}", "Remove an archived card for good", s.removeTask)
	route(s, "remove-tasks", "POST /data/remove", "Remove several archived cards for good", s.removeTasks)
	route(s, "remove-comment", "DELETE /tasks/{id}/comments/{comment_id}",
		"Remove a comment for good", s.removeComment)
	route(s, "remove-attachment", "DELETE /tasks/{id}/attachments/{attachment_id}",
		"Remove an attachment for good", s.removeAttachment)
}

// RemoveOne removes one target. Unlike [Host.Remove], it returns a refusal as its error.
func RemoveOne(ctx context.Context, host Host, target store.Target) (wire.Removal, error) {
	removal, err := host.Remove(ctx, actorOf(ctx), []store.Target{target})
	if err == nil && len(removal.Refused) > 0 {
		err = removal.Refused[0].Err
	}
	return removal, err
}

type removeTaskInput struct {
	TaskIDParam
	IfVersion int64 `query:"if_version" minimum:"1" doc:"Refuse if the card no longer has this version."`
}

func (s *server) removeTask(ctx context.Context, in *removeTaskInput) (wire.Removal, error) {
	return RemoveOne(ctx, s.host, store.Target{Card: in.id(), Seen: task.Version(in.IfVersion)})
}

func (s *server) removeTasks(ctx context.Context, in *withBody[wire.RemoveTasks]) (wire.Removal, error) {
	if err := limit.CheckBatch("ids", len(in.Body.IDs)); err != nil {
		return wire.Removal{}, err
	}
	toTarget := func(id string) store.Target { return store.Target{Card: task.ParseID(id)} }
	return s.host.Remove(ctx, actorOf(ctx), wire.ConvertAll(in.Body.IDs, toTarget))
}

// The minimum matters in these two, because a target whose number is 0 is the whole card.

type removeCommentInput struct {
	TaskIDParam
	CommentID int64 `path:"comment_id" minimum:"1"`
}

type removeAttachmentInput struct {
	TaskIDParam
	AttachmentID int64 `path:"attachment_id" minimum:"1"`
}

func (s *server) removeComment(ctx context.Context, in *removeCommentInput) (wire.Removal, error) {
	return RemoveOne(ctx, s.host, store.Target{Card: in.id(), Comment: in.CommentID})
}

func (s *server) removeAttachment(ctx context.Context, in *removeAttachmentInput) (wire.Removal, error) {
	return RemoveOne(ctx, s.host, store.Target{Card: in.id(), Attachment: in.AttachmentID})
}
