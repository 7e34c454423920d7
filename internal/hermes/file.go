package hermes

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// File is one of a card's attachments, or the full text of a value that was truncated.
type File struct {
	task.Attachment
	path string // path is where an attachment is stored. It is empty for a full text.
	text string // text is the content of a full text.
}

// Open returns the file's content.
func (f File) Open() (io.ReadCloser, error) {
	if f.path == "" {
		return io.NopCloser(strings.NewReader(f.text)), nil
	}
	return os.Open(f.path)
}

func (b *Board) fileOf(r cardRow, card task.Task) File {
	f := File{path: r.raw("stored_path")}
	if !filepath.IsAbs(f.path) {
		f.path = filepath.Join(b.folder, f.path)
	}
	f.UploadedBy = cmp.Or(r.line("uploaded_by"), defaultActor)
	f.CreatedAt = cmp.Or(r.time("created_at"), card.CreatedAt)
	cleaned, _ := task.CleanFilename(r.raw("filename")) // A name that cannot be cleaned is replaced.
	f.Filename = cmp.Or(cleaned, "attachment")
	if f.Filename != r.raw("filename") {
		r.keepOriginal("names that were respelled", "filename")
	}
	return f
}

// addFile adds a file to the card, or reports why it cannot be attached.
func (c *Card) addFile(f File, report *Report) {
	if problem := f.problem(); problem != "" {
		name := text.Truncate(cmp.Or(f.path, f.Filename), limit.MaxLineChars)
		report.LeftOut.Add("attachments whose file "+problem, string(c.ID)+" "+name)
		return
	}
	f.TaskID = c.ID
	c.Files = append(c.Files, f)
}

// problem says why the file cannot be attached, such as "is missing". It returns "" if it can be.
func (f File) problem() string {
	size := int64(len(f.text))
	if f.path != "" {
		info, err := os.Stat(f.path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return "is missing"
		case err != nil || !info.Mode().IsRegular() || !f.canOpen():
			return "cannot be read"
		}
		size = info.Size()
	}
	if size > int64(limit.Attachment) {
		return "is larger than " + limit.Attachment.String()
	}
	return ""
}

func (f File) canOpen() bool {
	content, err := f.Open()
	if err != nil {
		return false
	}
	return content.Close() == nil
}
