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
	// idleWAL is true for a file in WAL mode that nobody has open. Such a file is read without a lock,
	// because SQLite would otherwise leave two files beside it, or fail if the folder is read-only.
	idleWAL bool
}

// These constants come from SQLite's file format.
const (
	magic         = "SQLite format 3\x00"
	journalOffset = 18
	journalIsWAL  = 2
)

// findSource checks that path names an SQLite database, without opening it as one.
func findSource(path string) (source, error) {
	if !filepath.IsAbs(path) {
		return source{}, fault.Field("file",
			"file must be an absolute path on the server's machine, such as /home/ada/.hermes/kanban.db")
	}
	s, err := statSource(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return source{}, fault.Field("file",
			"there is no file %s on the server's machine: Hermes keeps its board in ~/.hermes/kanban.db", path)
	case err != nil:
		return source{}, unreadable(path, err)
	case s.info.IsDir():
		return source{}, notABoard(path, "it is a folder")
	case !s.info.Mode().IsRegular():
		return source{}, notABoard(path, "it is not a regular file")
	case s.hasSideFile("-wal"):
		// The file may be the server's own database. Closing it after reading its header
		// would release every lock that this process holds on it.
		return s, nil
	case s.info.Size() == 0:
		return source{}, notABoard(path, "it is empty")
	}
	header, err := readHeader(s.path)
	if err != nil {
		return source{}, unreadable(path, err)
	}
	if len(header) <= journalOffset || !strings.HasPrefix(header, magic) {
		return source{}, notABoard(path, "it is not an SQLite database")
	}
	s.idleWAL = header[journalOffset] == journalIsWAL
	return s, nil
}

func statSource(path string) (source, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return source{}, err
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return source{}, err
	}
	return source{path: resolved, info: info}, nil
}

func readHeader(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, journalOffset+1))
	if err != nil {
		return "", err
	}
	return string(header), nil
}

// hasSideFile reports whether one of SQLite's other files, such as the WAL, exists beside the source.
func (s source) hasSideFile(suffix string) bool {
	_, err := os.Stat(s.path + suffix)
	return err == nil
}

// readError explains SQLite's failure to read the source.
func (s source) readError(err error) error {
	if s.hasSideFile("-wal") && !s.hasSideFile("-shm") {
		err = fmt.Errorf("%w; if its folder is read-only, copy it and its -wal file to one that is not", err)
	}
	return unreadable(s.path, err)
}

func (s source) uri() string {
	uri := url.URL{Scheme: "file", Path: s.path, OmitHost: true, RawQuery: "mode=ro"}
	if s.idleWAL {
		uri.RawQuery += "&immutable=1"
	}
	return uri.String()
}

// changedWhileUnlocked reports whether a file that was read without a lock has been written since it was found.
func (s source) changedWhileUnlocked() bool {
	if !s.idleWAL {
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
