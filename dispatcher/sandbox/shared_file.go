package sandbox

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"andon/internal/realpath"
)

// maxSharedSize is far more than a sign-in needs, and keeps a confined program from filling the keeper's memory.
const maxSharedSize = 1 << 20

// SharedFile is a small file that is mounted in a sandbox by itself. A mount keeps the file that it was created with,
// so once a program outside has replaced that by renaming another over it, each side has a file of its own.
// A SharedFile keeps the two equal.
type SharedFile struct {
	path    string
	mounted *os.File
	// last is the content that both sides had after the latest call of Sync.
	last []byte
}

// Share must be called just before the sandbox starts.
func Share(path string) (*SharedFile, error) {
	f := &SharedFile{path: realpath.Of(path)}
	var err error
	f.mounted, err = os.OpenFile(f.path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	f.last, _ = f.readMounted() // Without it, the first replacement counts as a change, which it is.
	return f, nil
}

func (f *SharedFile) readMounted() ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(f.mounted, 0, maxSharedSize))
}

// Sync passes on a change from either side. One from the inside must be JSON, which shows that it is whole.
func (f *SharedFile) Sync() error {
	inside, err := f.readMounted()
	if err != nil {
		return err
	}
	replaced, err := f.isReplaced()
	if err != nil {
		return err
	}
	if !replaced {
		f.last = inside
		return nil
	}
	outside, err := os.ReadFile(f.path)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(outside, f.last):
		return f.copyIn(outside)
	case !bytes.Equal(inside, f.last) && json.Valid(inside):
		return f.copyOut(inside)
	default:
		return nil
	}
}

func (f *SharedFile) isReplaced() (bool, error) {
	mounted, err := f.mounted.Stat()
	if err != nil {
		return false, err
	}
	current, err := os.Stat(f.path)
	if err != nil {
		return false, err
	}
	return !os.SameFile(mounted, current), nil
}

func (f *SharedFile) copyIn(content []byte) error {
	if _, err := f.mounted.WriteAt(content, 0); err != nil {
		return err
	}
	if err := f.mounted.Truncate(int64(len(content))); err != nil {
		return err
	}
	f.last = content
	return nil
}

func (f *SharedFile) copyOut(content []byte) error {
	if err := renameio.WriteFile(f.path, content, 0o600, renameio.WithTempDir(filepath.Dir(f.path))); err != nil {
		return err
	}
	f.last = content
	return nil
}

// Close releases the file.
func (f *SharedFile) Close() error {
	return f.mounted.Close()
}
