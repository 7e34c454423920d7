package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
)

// Attachments is the files on cards.
type Attachments struct{ s *Store }

// Each chunk is a write of its own, so that a large file holds neither the writer nor much memory.
const chunkSize = 512 << 10

const selectAttachments = `SELECT id, task_id, filename, size, uploaded_by, created_at FROM attachments`

func bindAttachment(a *task.Attachment) []any {
	return []any{&a.ID, &a.TaskID, &a.Filename, &a.Size, &a.UploadedBy, at(&a.CreatedAt)}
}

// File is one that is to be attached.
type File struct {
	Name    string
	Content io.Reader
}

// Add puts a file on a card.
func (as Attachments) Add(ctx context.Context, id task.ID, actor string, file File) (task.Attachment, error) {
	if _, err := as.s.Tasks.Get(ctx, id); err != nil {
		return task.Attachment{}, err
	}
	return withFiles(ctx, as.s, []File{file}, func(t *tx, files []task.Attachment) (task.Attachment, error) {
		err := t.attach(id, actor, files)
		return files[0], err
	})
}

// Complete stores a worker's verdict together with its artifacts. Repeating the verdict adds none.
func (as Attachments) Complete(ctx context.Context, run task.Run, verdict task.Action, artifacts []File) (task.Run, error) {
	return withFiles(ctx, as.s, artifacts, func(t *tx, files []task.Attachment) (task.Run, error) {
		var first bool
		run, err := t.changeRun(run, func(c *task.Change) error {
			first = c.Run.Verdict == ""
			return verdict(c)
		})
		if err != nil || !first || len(files) == 0 {
			return run, err
		}
		return run, t.attach(run.TaskID, run.Profile, files)
	})
}

// withFiles stores files and then runs a write. Those that it does not attach are dropped.
func withFiles[T any](ctx context.Context, s *Store, files []File, fn func(*tx, []task.Attachment) (T, error)) (result T, err error) {
	quiet := WithRequest(ctx, "") // the request's receipt belongs to the last write
	stored := make([]task.Attachment, len(files))
	for i, file := range files {
		defer func() {
			_ = update(context.WithoutCancel(quiet), s, func(t *tx) error { // or else the next start does it
				return t.exec(`DELETE FROM attachments WHERE id = ? AND task_id IS NULL`, stored[i].ID)
			})
		}()
		if err := s.Attachments.receive(quiet, file, &stored[i]); err != nil {
			return result, err
		}
	}
	return write(ctx, s, func(t *tx) (T, error) { return fn(t, stored) })
}

func (as Attachments) receive(ctx context.Context, file File, a *task.Attachment) (err error) {
	if a.Filename, err = task.CleanFilename(file.Name); err != nil {
		return err
	}
	if a.ID, err = write(ctx, as.s, func(t *tx) (int64, error) { return t.newAttachment(*a) }); err != nil {
		return err
	}
	a.Size, err = eachChunk(a.Filename, file.Content, func(start int64, data []byte) error {
		return update(ctx, as.s, func(t *tx) error { return t.addChunk(a.ID, start, data) })
	})
	return err
}

func (t *tx) newAttachment(a task.Attachment) (int64, error) {
	return t.insert(`INSERT INTO attachments (filename, size, uploaded_by, created_at) VALUES (?, 0, '', ?)`, a.Filename, at(&t.now))
}

func (t *tx) addChunk(id, start int64, data []byte) error {
	return t.exec(`INSERT INTO chunks VALUES (?, ?, ?)`, id, start, data)
}

// eachChunk reads a file to its end, or to the limit, and returns its size.
func eachChunk(name string, content io.Reader, store func(start int64, data []byte) error) (size int64, err error) {
	var chunk bytes.Buffer
	for ; ; chunk.Reset() {
		n, err := io.CopyN(&chunk, content, chunkSize)
		switch {
		case size+n > int64(limit.Attachment):
			return 0, limit.Attachment.Exceeded(name)
		case err != nil && !errors.Is(err, io.EOF):
			return 0, fault.Field("file", "%s could not be read to its end: %v", name, err)
		case n == 0:
			return size, nil
		}
		if err := store(size, chunk.Bytes()); err != nil {
			return 0, err
		}
		size += n
	}
}

func (t *tx) attach(id task.ID, actor string, files []task.Attachment) error {
	var names []string
	for i := range files {
		files[i].TaskID, files[i].UploadedBy, files[i].CreatedAt = id, actor, t.now
		if err := t.linkAttachment(files[i]); err != nil {
			return err
		}
		names = append(names, files[i].Filename)
	}
	_, err := t.changeByID(id, actor, task.Attach(names...))
	return err
}

func (t *tx) linkAttachment(a task.Attachment) error {
	return t.exec(`UPDATE attachments SET (task_id, size, uploaded_by, created_at) = (?, ?, ?, ?) WHERE id = ?`,
		a.TaskID, a.Size, a.UploadedBy, at(&a.CreatedAt), a.ID)
}

// attachments returns the latest of a card's own, and of its parents', oldest first.
func (v *view) attachments(t task.Task) (own, inherited []task.Attachment, err error) {
	if own, err = all(v, bindAttachment, selectAttachments+` WHERE task_id = ? ORDER BY id DESC LIMIT ?`, t.ID, limit.Page); err != nil {
		return nil, nil, err
	}
	inherited, err = all(v, bindAttachment, selectAttachments+`
		WHERE task_id IN (SELECT tasks.id FROM links JOIN tasks ON seq = parent WHERE child = ?) ORDER BY id DESC LIMIT ?`, t.Seq, limit.Page)
	slices.Reverse(own)
	slices.Reverse(inherited)
	return own, inherited, err
}

// List returns up to n of a card's attachments after the one with this id, oldest first.
func (as Attachments) List(ctx context.Context, id task.ID, after int64, n int) ([]task.Attachment, error) {
	return read(ctx, as.s, func(v *view) ([]task.Attachment, error) {
		if _, err := v.task(id); err != nil {
			return nil, err
		}
		return all(v, bindAttachment, selectAttachments+` WHERE task_id = ? AND id > ? ORDER BY id LIMIT ?`, id, after, n)
	})
}

// Get returns one attachment.
func (as Attachments) Get(ctx context.Context, id int64) (task.Attachment, error) {
	a, err := read(ctx, as.s, func(v *view) (task.Attachment, error) {
		return one(v, bindAttachment, selectAttachments+` WHERE id = ? AND task_id NOT NULL`, id)
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "there is no attachment %d", id)
	}
	return a, err
}

// Copy writes an attachment's content. A slow reader holds no connection.
func (as Attachments) Copy(ctx context.Context, w io.Writer, a task.Attachment) error {
	for start := int64(0); start < a.Size; {
		data, err := read(ctx, as.s, func(v *view) ([]byte, error) {
			return one(v, value[[]byte], `SELECT data FROM chunks WHERE attachment = ? AND start = ?`, a.ID, start)
		})
		if err == nil {
			_, err = w.Write(data)
		}
		if start += int64(len(data)); err != nil {
			return err
		}
	}
	return nil
}

// Export gives a card's worker the copies that its context names.
func (as Attachments) Export(ctx context.Context, h task.History) error {
	folder := as.s.Policy().InputsFolderOf(h.ID)
	for _, a := range slices.Concat(h.Inherited, h.Attachments) {
		path := filepath.Join(folder, a.CopyName())
		if info, err := os.Stat(path); err == nil && info.Size() == a.Size {
			continue
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		if err := errors.Join(as.Copy(ctx, file, a), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
