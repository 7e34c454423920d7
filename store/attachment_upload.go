package store

import (
	"bytes"
	"context"
	"errors"
	"io"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
)

// chunkSize is how much of a file each write stores, so that a large file holds neither the writer nor much memory.
const chunkSize = 512 << 10

// File is a file to attach to a card.
type File struct {
	Name    string
	Content io.Reader
}

// Add attaches a file to a card.
func (as Attachments) Add(ctx context.Context, id task.ID, actor string, file File) (task.Attachment, error) {
	if _, err := as.s.Tasks.Get(ctx, id); err != nil {
		return task.Attachment{}, err
	}
	return writeWithFiles(ctx, as, []File{file}, func(t *tx, uploaded []task.Attachment) (task.Attachment, error) {
		if err := t.attach(id, actor, uploaded); err != nil {
			return task.Attachment{}, err
		}
		return uploaded[0], nil
	})
}

// Complete stores a worker's verdict together with its artifacts. A repeated verdict adds no artifacts.
func (as Attachments) Complete(
	ctx context.Context, run task.Run, verdict task.Action, artifacts []File,
) (task.Run, error) {
	return writeWithFiles(ctx, as, artifacts, func(t *tx, uploaded []task.Attachment) (task.Run, error) {
		var isFirstVerdict bool
		updated, err := t.changeRun(run, func(c *task.Change) error {
			isFirstVerdict = c.Run.Verdict == ""
			return verdict(c)
		})
		if err != nil {
			return task.Run{}, err
		}
		if isFirstVerdict && len(uploaded) > 0 {
			if err := t.attach(updated.TaskID, updated.Profile, uploaded); err != nil {
				return task.Run{}, err
			}
		}
		return updated, nil
	})
}

// writeWithFiles uploads files and then runs a write. It deletes the files that the write does not attach.
func writeWithFiles[T any](
	ctx context.Context, as Attachments, files []File, fn func(*tx, []task.Attachment) (T, error),
) (T, error) {
	uploadCtx := withoutReceipt(ctx) // The request's receipt belongs to the last write.
	uploaded := make([]task.Attachment, len(files))
	for i, file := range files {
		defer func() { as.deleteIfUnattached(uploadCtx, uploaded[i].ID) }()
		if err := as.upload(uploadCtx, file, &uploaded[i]); err != nil {
			var zero T
			return zero, err
		}
	}
	return write(ctx, as.s, func(t *tx) (T, error) { return fn(t, uploaded) })
}

// deleteIfUnattached ignores a failure, because [Open] deletes any upload that is left over.
func (as Attachments) deleteIfUnattached(ctx context.Context, id int64) {
	_ = update(context.WithoutCancel(ctx), as.s, func(t *tx) error {
		return t.exec(`DELETE FROM attachments WHERE id = ? AND task_id IS NULL`, id)
	})
}

// upload stores a file that belongs to no card yet. It sets a.ID even if it then fails, so the caller can clean up.
func (as Attachments) upload(ctx context.Context, file File, a *task.Attachment) error {
	var err error
	a.Filename, err = task.CleanFilename(file.Name)
	if err != nil {
		return err
	}
	a.ID, err = write(ctx, as.s, func(t *tx) (int64, error) { return t.insertUpload(a.Filename) })
	if err != nil {
		return err
	}
	a.Size, err = eachChunk(a.Filename, file.Content, func(start int64, data []byte) error {
		return update(ctx, as.s, func(t *tx) error { return t.insertChunk(a.ID, start, data) })
	})
	return err
}

// insertUpload adds an empty attachment that belongs to no card, and returns its id.
func (t *tx) insertUpload(filename string) (int64, error) {
	return t.insertRowForID("attachments", bindAttachment(&task.Attachment{Filename: filename, CreatedAt: t.now}))
}

func (t *tx) insertChunk(attachmentID, start int64, data []byte) error {
	return t.insertRow("chunks", []column{
		intColumn("attachment", &attachmentID),
		intColumn("start", &start),
		blobColumn("data", &data),
	})
}

// eachChunk passes a file to save one chunk at a time, and returns its size. It fails if the file is too large.
func eachChunk(name string, content io.Reader, save func(start int64, data []byte) error) (int64, error) {
	var size int64
	var chunk bytes.Buffer
	for {
		chunk.Reset()
		n, err := io.CopyN(&chunk, content, chunkSize)
		switch {
		case size+n > int64(limit.Attachment):
			return 0, limit.Attachment.ExceededError(name)
		case err != nil && !errors.Is(err, io.EOF):
			return 0, fault.Field("file", "%s could not be read to its end: %v", name, err)
		case n == 0:
			return size, nil
		}
		if err := save(size, chunk.Bytes()); err != nil {
			return 0, err
		}
		size += n
	}
}

// attach gives uploaded files to a card, and fills in the rest of their fields.
func (t *tx) attach(id task.ID, actor string, uploaded []task.Attachment) error {
	var names []string
	for i := range uploaded {
		a := &uploaded[i]
		a.TaskID = id
		a.UploadedBy = actor
		a.CreatedAt = t.now
		if err := t.finishUpload(a); err != nil {
			return err
		}
		names = append(names, a.Filename)
	}
	_, err := t.changeByID(id, actor, task.Attach(names...))
	return err
}

// finishUpload stores the fields that [tx.insertUpload] did not know, the attachment's card among them.
func (t *tx) finishUpload(a *task.Attachment) error {
	inserted := task.Attachment{ID: a.ID, Filename: a.Filename}
	return t.updateRows("attachments", changedColumns(bindAttachment, &inserted, a), `WHERE id = ?`, a.ID)
}
