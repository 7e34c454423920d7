package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"

	"andon/internal/realpath"
)

// maxMirrorSize is far more than a sign-in needs, and keeps a confined program from filling the caller's memory.
const maxMirrorSize = 1 << 20

// Mirror keeps a sandbox's copy of a small file equal to the original. Mounting the original would not do:
// programs replace such a file by renaming another over it, which fails inside, and goes unnoticed if done outside.
type Mirror struct {
	Original string
	// Copy is the path of the copy outside the sandbox. A confined program may put anything in its place.
	Copy string
	// WriteBack lets a change to the copy reach the original, if it is JSON, which shows that it is whole.
	WriteBack bool
	// last is the content that both had after the latest call of Sync.
	last []byte
}

// Sync passes on a change, or creates the copy. If both files have changed, the original wins.
func (m *Mirror) Sync() error {
	original, err := os.ReadFile(m.Original)
	if err != nil {
		return err
	}
	if !bytes.Equal(original, m.last) {
		return m.copyIn(original)
	}
	if !m.WriteBack {
		return nil
	}
	return m.copyOut()
}

// copyIn writes in place, because the copy itself may be what is mounted.
func (m *Mirror) copyIn(content []byte) error {
	file, err := m.openCopy(os.O_WRONLY | os.O_CREATE)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(content))); err != nil {
		return err
	}
	m.last = content
	return nil
}

func (m *Mirror) copyOut() error {
	file, err := m.openCopy(os.O_RDONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxMirrorSize))
	if err != nil || bytes.Equal(content, m.last) || !json.Valid(content) {
		return err
	}
	path := realpath.Of(m.Original)
	err = renameio.WriteFile(path, content, 0o600, renameio.WithTempDir(filepath.Dir(path)))
	if errors.Is(err, syscall.EBUSY) {
		// In a container, the original may be a mount of its own.
		err = os.WriteFile(path, content, 0o600)
	}
	if err == nil {
		m.last = content
	}
	return err
}

// openCopy follows no link, and does not wait for a named pipe.
func (m *Mirror) openCopy(flags int) (*os.File, error) {
	file, err := os.OpenFile(m.Copy, flags|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(fmt.Errorf("%s is not a regular file", m.Copy), file.Close())
	}
	return file, nil
}
