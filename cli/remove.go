package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/wire"
)

func (a *app) rmCommand() *cobra.Command {
	run := func(ctx context.Context, ids []string) error {
		return a.remove(ctx, http.MethodPost, "/data/remove", wire.RemoveTasks{IDs: ids})
	}
	return newCommand("rm ID...", "Remove archived cards, with everything that belongs to them", run)
}

func (a *app) rmCommentCommand() *cobra.Command {
	return newCommand("rm-comment ID COMMENT", "Remove a comment, by the id that `andon comments` shows",
		a.removePart("comments"))
}

func (a *app) rmAttachmentCommand() *cobra.Command {
	return newCommand("rm-attachment ID ATTACHMENT", "Remove an attachment, by the id that `andon attachments` shows",
		a.removePart("attachments"))
}

// removePart returns a [runFunc] that removes one item from a list of a card's.
func (a *app) removePart(list string) runFunc {
	return func(ctx context.Context, args []string) error {
		return a.remove(ctx, http.MethodDelete, taskPath(args[0])+"/"+list+"/"+escapeSegment(args[1]), nil)
	}
}

// remove fails if a card was refused or a folder could not be deleted, after it has printed what was removed.
func (a *app) remove(ctx context.Context, method, path string, body any) error {
	request := client.Request{Method: method, Path: path, Body: body, Slow: true}
	removal, _, err := client.Do[wire.Removal](ctx, a.client, request)
	if err != nil {
		return err
	}
	errs := []error{a.printResult(removal, func() {
		for _, name := range removal.Removed {
			a.printLine("Removed %s", name)
		}
		for _, id := range removal.Conversations {
			a.printLine("Removed the agent's conversation of %s", id)
		}
		for _, line := range removal.Remains() {
			a.printLine("%s", line)
		}
	})}
	for _, refusal := range removal.Refused {
		errs = append(errs, errors.New(refusal.Reason))
	}
	for _, kept := range removal.Kept {
		if kept.Failed {
			errs = append(errs, fmt.Errorf("%s could not be deleted: fix that, and repeat this command", kept.Path))
		}
	}
	return errors.Join(errs...)
}
