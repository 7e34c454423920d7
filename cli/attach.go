package cli

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"os"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) attachCommand() *cobra.Command {
	return newCommand("attach ID FILE", "Attach a file to a card, for people and for its workers", a.runAttach)
}

func (a *app) runAttach(ctx context.Context, args []string) error {
	upload, err := newFileUpload(args[1])
	if err != nil {
		return err
	}
	attached, err := client.Post[wire.Attachment](ctx, a.client, taskPath(args[0])+"/attachments", upload)
	if err != nil {
		return err
	}
	return a.printResult(attached, func() {
		a.printLine("Attached %s (%s) to %s", attached.Filename, text.Bytes(attached.Size), attached.TaskID)
	})
}

// newFileUpload encodes a file as a multipart form. It refuses a file that is too large without reading all of it.
func newFileUpload(path string) (client.Upload, error) {
	file, err := os.Open(path)
	if err != nil {
		return client.Upload{}, err
	}
	defer file.Close()
	name, err := task.CleanFilename(path)
	if err != nil {
		return client.Upload{}, err
	}

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", name)
	if err != nil {
		return client.Upload{}, err
	}
	size, err := io.Copy(part, io.LimitReader(file, int64(limit.Attachment)+1))
	if err != nil {
		return client.Upload{}, err
	}
	if size > int64(limit.Attachment) {
		return client.Upload{}, limit.Attachment.ExceededError(name)
	}
	if err := form.Close(); err != nil {
		return client.Upload{}, err
	}
	return client.Upload{MediaType: form.FormDataContentType(), Data: body.Bytes()}, nil
}
