package store

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"andon/internal/fault"
	"andon/internal/task"
)

// Attachments stores and reads the files on cards.
type Attachments struct{ s *Store }

func bindAttachment(a *task.Attachment) []column {
	return []column{
		rowIDColumn("id", &a.ID),
		nullStringColumn("task_id", &a.TaskID),
		stringColumn("filename", &a.Filename),
		intColumn("size", &a.Size),
		stringColumn("uploaded_by", &a.UploadedBy),
		timeColumn("created_at", &a.CreatedAt),
	}
}

// List returns up to n of a card's attachments after the one with this id, oldest first.
func (as Attachments) List(ctx context.Context, id task.ID, after int64, n int) ([]task.Attachment, error) {
	return read(ctx, as.s, func(v *view) ([]task.Attachment, error) {
		if _, err := v.task(id); err != nil {
			return nil, err
		}
		return selectRows(v, bindAttachment,
			`FROM attachments WHERE task_id = ? AND id > ? ORDER BY id LIMIT ?`, id, after, n)
	})
}

// Get returns one attachment.
func (as Attachments) Get(ctx context.Context, id int64) (task.Attachment, error) {
	a, err := read(ctx, as.s, func(v *view) (task.Attachment, error) {
		return selectRow(v, bindAttachment, `FROM attachments WHERE id = ? AND task_id NOT NULL`, id)
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "there is no attachment %d", id)
	}
	return a, err
}

// Copy writes an attachment's content to w. It holds no database connection while it waits for w.
func (as Attachments) Copy(ctx context.Context, w io.Writer, a task.Attachment) error {
	var start int64
	for start < a.Size {
		data, err := read(ctx, as.s, func(v *view) ([]byte, error) {
			return queryBlob(v, `SELECT data FROM chunks WHERE attachment = ? AND start = ?`, a.ID, start)
		})
		if err != nil {
			return err
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
		start += int64(len(data))
	}
	return nil
}

// Export copies the attachments of a card and of its parents into the card's inputs folder, for its worker.
// It skips a file that is already there with the right size.
func (as Attachments) Export(ctx context.Context, h task.History) error {
	folder := as.s.Policy().InputsFolderOf(h.ID)
	for _, a := range slices.Concat(h.ParentAttachments, h.Attachments) {
		path := filepath.Join(folder, a.CopyName())
		if info, err := os.Stat(path); err == nil && info.Size() == a.Size {
			continue
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := as.copyToFile(ctx, path, a); err != nil {
			return err
		}
	}
	return nil
}

func (as Attachments) copyToFile(ctx context.Context, path string, a task.Attachment) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := as.Copy(ctx, file, a); err != nil {
		return errors.Join(err, file.Close())
	}
	return file.Close()
}
