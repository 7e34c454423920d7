package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// storeFormat describes how an agent stores its conversations.
type storeFormat struct {
	// own returns the folder in the user's home that the agent stores them in.
	// It is nil if the agent can be told to use [Options.Store].
	own func(Options) string
	// find lists the files of a conversation, with its main file first. It returns nothing if that is missing.
	find func(store *os.Root, id string) []string
	// parse reads a line of one of those files, if its name ends in .jsonl.
	parse func(line []byte) storedLine
	// repair prepares a main file to be continued. It is nil if that is never needed.
	repair func(store *os.Root, name string) error
	// hasFolderPerWorkspace is true if every card would leave an empty folder in the agent's own store.
	hasFolderPerWorkspace bool
}

var uuid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// filesOf finds nothing for an id that is not a UUID. That could match the names of other conversations,
// and if Codex were told to resume it, it would silently start a new one.
func (f storeFormat) filesOf(store *os.Root, id string) []string {
	if !uuid.MatchString(id) {
		return nil
	}
	return f.find(store, id)
}

// storedLine is what a line of a stored conversation says.
type storedLine struct {
	// fromModel is true if the line holds something that the model has said.
	fromModel bool
	// toModel is true if it holds something that the model is sent, such as a tool's result.
	toModel bool
	// reply identifies the model's reply that used the tokens. Several lines may be about the same reply.
	reply  string
	tokens tokens
	// saved is set if the line has the agent's running total.
	saved total
}

// The agent can write to its store, so what is read from there has these limits.
const (
	maxStoreSize  = 1 << 30
	maxStoreFiles = 10_000
	maxLineSize   = 8 << 20
)

var errTooLarge = errors.New("it is too large")

func createRoot(folder string) (*os.Root, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	return os.OpenRoot(folder)
}

// openRegular opens a file for reading, and returns its status. It refuses anything else, without waiting on a pipe.
func openRegular(open func(string, int, fs.FileMode) (*os.File, error), name string) (*os.File, fs.FileInfo, error) {
	file, err := open(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", name)
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// rootFS is a root as a file system. Unlike [os.Root.FS], it never waits on a pipe or lists a folder without bound.
type rootFS struct{ root *os.Root }

func (r rootFS) Open(name string) (fs.File, error) {
	return r.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (r rootFS) ReadDir(name string) ([]fs.DirEntry, error) {
	folder, err := r.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(10 * maxStoreFiles)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// glob lists the names in a store that match a pattern. What cannot be read matches nothing.
func glob(store *os.Root, pattern string) []string {
	names, _ := fs.Glob(rootFS{store}, pattern)
	return names
}

// filesUnder lists all that is in some folders and their subfolders, except for the folders themselves.
// It stops once it has seen more than maxStoreFiles entries.
func filesUnder(store *os.Root, folders ...string) (names []string, err error) {
	seen := 0
	for _, folder := range folders {
		err = errors.Join(err, fs.WalkDir(rootFS{store}, folder, func(name string, entry fs.DirEntry, err error) error {
			if seen++; seen > maxStoreFiles {
				return errTooLarge
			}
			if err == nil && !entry.IsDir() {
				names = append(names, name)
			}
			return err
		}))
	}
	return names, err
}
