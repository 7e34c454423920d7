package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

var attachmentTable = listTable[wire.Attachment]{
	header: []string{"ID", "FILE", "SIZE", "ADDED"},
	row: func(file wire.Attachment) []string {
		added := relativeTime(file.CreatedAt) + " by " + file.UploadedBy
		return []string{fmt.Sprint(file.ID), file.Filename, text.Bytes(file.Size), added}
	},
	ifEmpty: "No attachments. `andon attach` adds one.",
}

func (a *app) attachmentsCommand() *cobra.Command {
	var saveDir string
	run := func(ctx context.Context, args []string) error {
		attachments, err := client.List[wire.Attachment](ctx, a.client, taskPath(args[0])+"/attachments", nil)
		if err != nil {
			return err
		}
		if saveDir != "" {
			for _, attachment := range attachments {
				if err := a.saveAttachment(ctx, attachment, saveDir); err != nil {
					return err
				}
			}
		}
		return printList(a, attachments, attachmentTable)
	}
	cmd := newCommand("attachments ID", "List a card's attachments, or save them", run)
	cmd.Flags().StringVar(&saveDir, "save", "", "save each attachment in this `folder`, as ID-FILE")
	return cmd
}

func (a *app) saveAttachment(ctx context.Context, attachment wire.Attachment, dir string) error {
	data, err := a.client.Download(ctx, fmt.Sprint("/attachments/", attachment.ID))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	name := task.Attachment{ID: attachment.ID, Filename: filepath.Base(attachment.Filename)}.CopyName()
	return os.WriteFile(filepath.Join(dir, name), data, 0o666)
}
