package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) attach() *cobra.Command {
	return verb("attach ID FILE", "Put a file on a card, for people and for its workers", func(ctx context.Context, args []string) error {
		upload, err := formWith(args[1])
		if err != nil {
			return err
		}
		attached, err := client.Post[wire.Attachment](ctx, a.client, taskPath(args[0])+"/attachments", upload)
		if err != nil {
			return err
		}
		return a.print(attached, func() { a.say("Attached %s (%s) to %s", attached.Filename, text.Bytes(attached.Size), attached.TaskID) })
	})
}

func formWith(path string) (upload client.Upload, err error) {
	file, err := os.Open(path)
	if err != nil {
		return upload, err
	}
	defer file.Close()
	name, err := task.CleanFilename(path)
	if err != nil {
		return upload, err
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", name) // a buffer takes it all
	n, err := io.Copy(part, io.LimitReader(file, int64(limit.Attachment)+1))
	if n > int64(limit.Attachment) {
		return upload, limit.Attachment.Exceeded(name)
	}
	err = errors.Join(err, form.Close())
	return client.Upload{MediaType: form.FormDataContentType(), Data: body.Bytes()}, err
}

func (a *app) attachments() *cobra.Command {
	var folder string
	cmd := verb("attachments ID", "List a card's attachments, or save them", func(ctx context.Context, args []string) error {
		list, err := client.List[wire.Attachment](ctx, a.client, taskPath(args[0])+"/attachments", nil)
		for i := 0; i < len(list) && err == nil && folder != ""; i++ {
			err = a.save(ctx, list[i], folder)
		}
		if err != nil {
			return err
		}
		return printList(a, list, "No attachments. `andon attach` adds one.", "ID\tFILE\tSIZE\tADDED", func(f wire.Attachment) []string {
			return []string{fmt.Sprint(f.ID), f.Filename, text.Bytes(f.Size), relative(f.CreatedAt) + " by " + f.UploadedBy}
		})
	})
	cmd.Flags().StringVar(&folder, "save", "", "save each in this `folder`, as ID-FILE")
	return cmd
}

func (a *app) save(ctx context.Context, f wire.Attachment, folder string) error {
	data, err := a.client.Download(ctx, fmt.Sprint("/attachments/", f.ID))
	if err != nil {
		return err
	}
	name := task.Attachment{ID: f.ID, Filename: filepath.Base(f.Filename)}.CopyName()
	return cmp.Or(os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, name), data, 0o666))
}
