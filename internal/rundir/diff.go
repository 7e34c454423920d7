package rundir

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/google/renameio/v2"

	"andon/internal/diff"
)

// Patch is a diff in a run's folder, with its index.
type Patch struct {
	dir  Dir
	name string
}

const (
	allChangesName  = "diff"
	sinceReviewName = "diff-since-review"
	indexSuffix     = ".json"
)

// AllChanges is the card's own work, as the run left it.
func (d Dir) AllChanges() Patch { return Patch{d, allChangesName} }

// SinceReview is what has changed since a person last reviewed the work. Most runs have no such patch.
func (d Dir) SinceReview() Patch { return Patch{d, sinceReviewName} }

// Path is the path of the patch's text.
func (p Patch) Path() string { return p.dir.path(p.name) }

// IsEmpty reports whether the patch is stored, and has no changes.
func (p Patch) IsEmpty() bool {
	info, err := os.Stat(p.Path())
	return err == nil && info.Size() == 0
}

// Write stores the patch and its index, each atomically. An empty patch needs no index.
func (p Patch) Write(text []byte, index diff.Index) error {
	if err := renameio.WriteFile(p.Path(), text, 0o600, renameio.WithTempDir(string(p.dir))); err != nil {
		return err
	}
	if len(text) == 0 {
		return ignoreMissing(os.Remove(p.Path() + indexSuffix))
	}
	return p.dir.writeJSON(p.name+indexSuffix, index)
}

// Index lists the patch's files. The first release stored no index, so its patches are scanned.
func (p Patch) Index() (diff.Index, error) {
	var index diff.Index
	err := p.dir.readJSON(p.name+indexSuffix, &index)
	if !errors.Is(err, fs.ErrNotExist) {
		return index, err
	}
	file, err := os.Open(p.Path())
	if err != nil {
		return diff.Index{}, err
	}
	defer file.Close()
	return diff.Scan(file)
}

// Text reads one file's part of the patch.
func (p Patch) Text(f diff.File) (string, error) {
	file, err := os.Open(p.Path())
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.NewSectionReader(file, f.Offset, f.Size))
	return string(text), err
}
