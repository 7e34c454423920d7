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

// File is one of a card's attachments, or the whole of a text that was cut.
type File struct {
	task.Attachment
	path string // "" for a text
	text string
}

// Open returns the file's content.
func (f File) Open() (io.ReadCloser, error) {
	if f.path == "" {
		return io.NopCloser(strings.NewReader(f.text)), nil
	}
	return os.Open(f.path)
}

func (b *Board) fileOf(p part, card task.Task) File {
	f := File{path: p.raw("stored_path")}
	if !filepath.IsAbs(f.path) {
		f.path = filepath.Join(b.folder, f.path)
	}
	f.UploadedBy, f.CreatedAt = cmp.Or(p.line("uploaded_by"), actor), cmp.Or(p.time("created_at"), card.CreatedAt)
	f.Filename, _ = task.CleanFilename(p.raw("filename"))
	if f.Filename = cmp.Or(f.Filename, "attachment"); f.Filename != p.raw("filename") {
		p.keep("names that were respelled", "filename")
	}
	return f
}

// addFile takes a file that can be attached, and reports one that cannot.
func (c *Card) addFile(f File, report *Report) {
	if flaw := f.flaw(); flaw != "" {
		report.LeftOut.Add("attachments whose file "+flaw, string(c.ID)+" "+text.Truncate(cmp.Or(f.path, f.Filename), limit.Line))
		return
	}
	f.TaskID = c.ID
	c.Files = append(c.Files, f)
}

func (f File) flaw() string {
	size := int64(len(f.text))
	if f.path != "" {
		info, err := os.Stat(f.path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return "is missing"
		case err != nil || !info.Mode().IsRegular() || !f.opens():
			return "cannot be read"
		}
		size = info.Size()
	}
	if size > int64(limit.Attachment) {
		return "is larger than " + limit.Attachment.String()
	}
	return ""
}

func (f File) opens() bool {
	content, err := f.Open()
	return err == nil && content.Close() == nil
}
