package hermes

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/fault"
)

// source is the file that Hermes keeps its board in.
type source struct {
	path string
	info fs.FileInfo
	// asleep is true of a file in WAL mode that nobody has open. To read one in the usual
	// way, SQLite would leave two files beside it, or fail if the folder is read-only.
	asleep bool
}

// From SQLite's file format.
const (
	magic         = "SQLite format 3\x00"
	journalOffset = 18
	journalIsWAL  = 2
)

func findSource(path string) (s source, err error) {
	if !filepath.IsAbs(path) {
		return s, fault.Field("file", "file must be an absolute path on the server's machine, such as /home/ada/.hermes/kanban.db")
	}
	if s.path, err = filepath.EvalSymlinks(path); err == nil {
		s.info, err = os.Stat(s.path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return s, fault.Field("file", "there is no file %s on the server's machine: Hermes keeps its board in ~/.hermes/kanban.db", path)
	case err != nil:
		return s, unreadable(path, err)
	case s.info.IsDir():
		return s, notABoard(path, "it is a folder")
	case !s.info.Mode().IsRegular():
		return s, notABoard(path, "it is not a regular file")
	case s.has("-wal"):
		// It may be the server's own database, whose locks would go if this process opened and closed it.
		return s, nil
	case s.info.Size() == 0:
		return s, notABoard(path, "it is empty")
	}
	header, err := readHeader(s.path)
	if err != nil {
		return s, unreadable(path, err)
	}
	if len(header) <= journalOffset || !strings.HasPrefix(header, magic) {
		return s, notABoard(path, "it is not an SQLite database")
	}
	s.asleep = header[journalOffset] == journalIsWAL
	return s, nil
}

func readHeader(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, journalOffset+1))
	return string(header), err
}

// has reports whether one of SQLite's other files lies beside the source.
func (s source) has(suffix string) bool {
	_, err := os.Stat(s.path + suffix)
	return err == nil
}

// explain words SQLite's failure to read the source.
func (s source) explain(err error) error {
	if s.has("-wal") && !s.has("-shm") {
		err = fmt.Errorf("%w; if its folder is read-only, copy it and its -wal file to one that is not", err)
	}
	return unreadable(s.path, err)
}

func (s source) uri() string {
	uri := url.URL{Scheme: "file", Path: s.path, OmitHost: true, RawQuery: "mode=ro"}
	if s.asleep {
		uri.RawQuery += "&immutable=1"
	}
	return uri.String()
}

// woke reports whether a file that was read with no lock has been written meanwhile.
func (s source) woke() bool {
	if !s.asleep {
		return false
	}
	now, err := os.Stat(s.path)
	return err != nil || !now.ModTime().Equal(s.info.ModTime()) || now.Size() != s.info.Size()
}

func notABoard(path, why string) error {
	return fault.Field("file", "%s is not a Hermes board: %s. Hermes keeps its own in ~/.hermes/kanban.db", path, why)
}

func unreadable(path string, err error) error {
	return fault.Field("file", "%s could not be read, so nothing was imported: %v", path, err)
}
