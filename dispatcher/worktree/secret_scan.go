package worktree

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"andon/internal/text"
)

// newObject is a commit that a base lacks, or a file that such a commit adds or changes.
type newObject struct {
	id     string
	commit string
	// path is empty for the commit itself.
	path string
	// isSubmodule is true if the object is in another repository.
	isSubmodule bool
}

// newObjects lists what a base would gain from a tip, oldest first. That includes files which were removed again.
func (j Job) newObjects(ctx context.Context, base, tip string) ([]newObject, error) {
	commits, err := j.repo().output(ctx, "rev-list", "--topo-order", "--reverse", tip, "^"+base, "--")
	if commits == "" || err != nil {
		return nil, err
	}
	// Of a merge, -c lists the files that are in none of its parents.
	fields, err := j.repo().reading(strings.NewReader(commits+"\n")).fields(ctx, "diff-tree", "--stdin", "--always",
		"--root", "-r", "-c", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	var objects []newObject
	var commit string
	for i := 0; i < len(fields); i++ {
		if !strings.HasPrefix(fields[i], ":") {
			commit = fields[i]
			objects = append(objects, newObject{id: commit, commit: commit})
			continue
		}
		// An entry has a mode for each parent and for the result, as many ids, and a status. Its path follows.
		entry := strings.Fields(fields[i])
		mode, id := entry[len(entry)/2-1], entry[len(entry)-2]
		i++
		if mode != "000000" {
			objects = append(objects, newObject{id: id, commit: commit, path: fields[i], isSubmodule: mode == "160000"})
		}
	}
	return objects, nil
}

// scan is what reading the new objects has found.
type scan struct {
	// leak says where a secret is, if there is one. It does not have the secret.
	leak string
	// largeFiles lists the ids of the LFS objects that are in the repository.
	largeFiles []string
}

// scanWork reads all that a base would gain from a tip: messages, names, contents and LFS objects.
func (j Job) scanWork(ctx context.Context, base, tip string) (scan, error) {
	objects, err := j.newObjects(ctx, base, tip)
	if err != nil {
		return scan{}, err
	}
	for _, o := range objects {
		if masked := j.Secrets.Mask(o.path); masked != o.path {
			return scan{leak: fmt.Sprintf("the name of %s in commit %.10s", text.SingleLine(masked), o.commit)}, nil
		}
	}
	storage, err := j.lfsStorage(ctx)
	if err != nil {
		return scan{}, err
	}

	var found scan
	objects = slices.DeleteFunc(objects, func(o newObject) bool { return o.isSubmodule })
	err = j.readObjects(ctx, objects, func(o newObject, content *bufio.Reader) error {
		if found.leak != "" {
			return nil
		}
		var source io.Reader = content
		start, _ := content.Peek(maxPointerSize) // Most files are shorter or longer than that.
		if id, file := openLargeFile(storage, start); file != nil {
			defer file.Close()
			found.largeFiles = append(found.largeFiles, id)
			source = io.MultiReader(content, file)
		}
		value, err := j.Secrets.FindIn(source)
		if value != "" && o.path == "" {
			found.leak = fmt.Sprintf("the message of commit %.10s", o.commit)
		} else if value != "" {
			found.leak = fmt.Sprintf("%s in commit %.10s", text.SingleLine(o.path), o.commit)
		}
		return err
	})
	return found, err
}

// readObjects streams the content of each object through one git, so no file has to fit in memory.
func (j Job) readObjects(ctx context.Context, objects []newObject, read func(newObject, *bufio.Reader) error) error {
	var ids bytes.Buffer
	for _, o := range objects {
		fmt.Fprintln(&ids, o.id)
	}
	output, input := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		input.CloseWithError(j.repo().reading(&ids).stream(ctx, input, "cat-file", "--batch=%(objectsize)", "--buffer"))
	}()
	defer func() {
		output.Close()
		<-ended
	}()

	batch := bufio.NewReader(output)
	content := bufio.NewReader(nil)
	for _, o := range objects {
		var size int64
		if _, err := fmt.Fscanln(batch, &size); err != nil {
			return fmt.Errorf("git cannot read the object %s: %w", o.id, err)
		}
		content.Reset(io.LimitReader(batch, size+1)) // A line break follows the content.
		if err := read(o, content); err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, content); err != nil {
			return err
		}
	}
	return nil
}

const maxPointerSize = 1024

var lfsPointer = regexp.MustCompile(`\Aversion https://\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\n`)

// lfsStorage returns the folder in which git-lfs keeps the repository's objects.
func (j Job) lfsStorage(ctx context.Context) (string, error) {
	storage, err := j.repo().output(ctx, "config", "--default=lfs", "--get", "lfs.storage")
	if !filepath.IsAbs(storage) {
		storage = filepath.Join(j.Repository, storage)
	}
	return filepath.Join(storage, "objects"), err
}

// openLargeFile opens the LFS object that a file points to. The file is nil if that is no pointer, or if the object is
// not here, in which case it came from the remote.
func openLargeFile(storage string, pointer []byte) (id string, file *os.File) {
	match := lfsPointer.FindSubmatch(pointer)
	if match == nil {
		return "", nil
	}
	id = string(match[1])
	file, _ = os.Open(filepath.Join(storage, id[:2], id[2:4], id))
	return id, file
}
