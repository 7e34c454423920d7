package rundir

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// A person who needs disk space may delete the runs folder while work is under way.
// A keeper uses these methods to put back what its run depends on.

// Recreate creates the run's folder if it is missing. It fails if the whole data folder is gone.
func (d Dir) Recreate() error {
	if err := ensureFolder(filepath.Dir(string(d))); err != nil {
		return err
	}
	return ensureFolder(string(d))
}

func ensureFolder(path string) error {
	if err := os.Mkdir(path, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Losses says which of the files of an open run are missing.
type Losses struct {
	Lock, Orders, Spec bool
}

// Losses looks for the files that an open run depends on.
func (d Dir) Losses() Losses {
	return Losses{Lock: d.lacks("lock"), Orders: d.lacks("orders"), Spec: d.lacks("spec.json")}
}

func (d Dir) lacks(name string) bool {
	_, err := os.Lstat(d.path(name))
	return errors.Is(err, fs.ErrNotExist)
}

// RewriteSpec writes the spec atomically, because the server may be reading it.
func (d Dir) RewriteSpec(spec Spec) error {
	return d.writeJSON("spec.json", spec)
}

// Inputs holds open the files that a worker may read at any time.
type Inputs []*os.File

// OpenInputs opens the run's context, and its body if it has one.
func (d Dir) OpenInputs() Inputs {
	var inputs Inputs
	for _, path := range []string{d.ContextFile(), d.BodyFile()} {
		if file, err := os.Open(path); err == nil {
			inputs = append(inputs, file)
		}
	}
	return inputs
}

// Restore writes each of the files again if it has been deleted.
func (in Inputs) Restore() error {
	for _, file := range in {
		if _, err := os.Lstat(file.Name()); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		info, err := file.Stat()
		if err != nil {
			return err
		}
		content, err := io.ReadAll(io.NewSectionReader(file, 0, info.Size()))
		if err != nil {
			return err
		}
		folder := filepath.Dir(file.Name())
		if err := renameio.WriteFile(file.Name(), content, info.Mode(), renameio.WithTempDir(folder)); err != nil {
			return err
		}
	}
	return nil
}
