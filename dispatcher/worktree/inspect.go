package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"andon/internal/task"
)

// Inspection looks at a repository as a new card's first run would. It fetches nothing, and changes nothing.
type Inspection struct {
	c *card
	// Base is the branch that the card would start from. [Inspection.FindBase] sets it.
	Base string
	// tip is the base's latest commit that the repository has. It is empty if that has never been fetched.
	tip string
}

// Inspect starts an inspection. The job's worktree must be a free path.
func (j Job) Inspect(ctx context.Context) (*Inspection, error) {
	for _, name := range []string{"", "objects", "refs"} {
		if folder := filepath.Join(j.Repository, name); unix.Access(folder, unix.W_OK) != nil {
			return nil, fmt.Errorf("the server cannot write to %s: give its user that permission", folder)
		}
	}
	c, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	// Git cannot have both a branch and a folder of branches under one name.
	folder := path.Dir(j.Branch)
	if commit, err := c.repo().commitOf(ctx, branchRef(folder)); err != nil {
		return nil, err
	} else if commit != "" {
		return nil, fmt.Errorf("the branch %s keeps git from creating %[1]s/ID for a card: "+
			"rename it with `git branch -m %[1]s NAME`", folder)
	}
	return &Inspection{c: c}, nil
}

// FindBase returns an error if the card would have no base to start from, or no folder in that to work in.
func (i *Inspection) FindBase(ctx context.Context) (err error) {
	c := i.c
	if err := c.resolveBase(ctx); err != nil {
		return err
	}
	i.Base = c.baseBranch()
	if i.tip, err = c.knownBaseTip(ctx); err != nil {
		return err
	}
	tip := i.tip
	if c.LandMode == task.LandPR {
		if tip, err = c.remoteTip(ctx, branchRef(i.Base)); err != nil {
			return err
		}
	}
	if tip == "" {
		return c.errNoBase()
	}
	if c.Subfolder == "" || i.tip == "" {
		return nil
	}
	if mode, err := i.modeOf(ctx, "."); mode != "" || err != nil {
		return err
	}
	return c.errNoSubfolder(i.Base)
}

// FileInBase says what the base has at a path, which is relative to the card's workspace.
type FileInBase int

// The answers of [Inspection.FindFile].
const (
	FileUnknown FileInBase = iota // The base has never been fetched, or the path leads through a link or a submodule.
	FileMissing
	FilePlain
	FileExecutable
)

// FindFile looks for a file in the base that [Inspection.FindBase] has found.
func (i *Inspection) FindFile(ctx context.Context, name string) (FileInBase, error) {
	if i.tip == "" || !filepath.IsLocal(path.Join(i.c.Subfolder, name)) {
		return FileUnknown, nil
	}
	for at := path.Clean(name); at != "." && at != ".."; at = path.Dir(at) {
		switch mode, err := i.modeOf(ctx, at); {
		case err != nil:
			return FileUnknown, err
		case mode == "100755":
			return FileExecutable, nil
		case mode == "100644" || (mode == "040000" && at == path.Clean(name)):
			return FilePlain, nil
		case mode == "120000" || mode == "160000":
			return FileUnknown, nil
		}
	}
	return FileMissing, nil
}

// ReadStart returns the first bytes of a file that [Inspection.FindFile] has found. It returns nil for a file that
// Git LFS keeps, because the base has only a pointer to that.
func (i *Inspection) ReadStart(ctx context.Context, name string, size int) ([]byte, error) {
	start := &firstBytes{size: size}
	err := i.c.repo().stream(ctx, start, "cat-file", "blob", i.tip+":"+path.Join(i.c.Subfolder, name))
	if err != nil || bytes.HasPrefix(start.kept, []byte("version https://git-lfs.")) {
		return nil, err
	}
	return start.kept, nil
}

// firstBytes is a writer that keeps only the start of what it is given.
type firstBytes struct {
	size int
	kept []byte
}

func (f *firstBytes) Write(data []byte) (int, error) {
	f.kept = append(f.kept, data[:min(len(data), f.size-len(f.kept))]...)
	return len(data), nil
}

// modeOf returns git's mode of a path in the base, or "" if there is none.
func (i *Inspection) modeOf(ctx context.Context, name string) (string, error) {
	return i.c.repo().with("GIT_LITERAL_PATHSPECS=1").output(ctx,
		"ls-tree", "--full-tree", "--format=%(objectmode)", i.tip, "--", path.Join(i.c.Subfolder, name))
}

// Author returns the name and the address that the card's commits would have.
func (i *Inspection) Author(ctx context.Context) (string, error) {
	identity, err := i.c.repo().output(ctx, "var", "GIT_AUTHOR_IDENT")
	return identity[:strings.LastIndexByte(identity, '>')+1], err
}

// CheckPush returns an error if the remote would not let git push. It is a dry run, of a pattern that no ref matches.
func (i *Inspection) CheckPush(ctx context.Context) error {
	c := i.c
	refs := privateRef(c.Worktree, "*")
	return c.explainRemote(c.remote().set("remote."+c.Forge.Remote+".mirror", "false").run(ctx, "push", "--dry-run",
		"--no-follow-tags", "--no-signed", "--recurse-submodules=no", receivePack, "--", c.Forge.Remote, refs+":"+refs))
}

// RemoteIsNamed reports whether the remote's address ends with a repository's name, which is OWNER/REPO.
func (i *Inspection) RemoteIsNamed(ctx context.Context, name string) (bool, error) {
	address, err := i.c.repo().output(ctx, "ls-remote", "--get-url", "--", i.c.Forge.Remote)
	address = strings.ToLower(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"))
	endsWithName := func(separator string) bool { return strings.HasSuffix(address, separator+strings.ToLower(name)) }
	return slices.ContainsFunc([]string{"/", ":"}, endsWithName), err
}

// IsGitsOwn reports whether an error quotes git, and so has no advice of Andon's.
func IsGitsOwn(err error) bool {
	_, ok := errors.AsType[*gitError](err)
	return ok
}

// IsOutage reports whether an error means that a remote does not answer.
func IsOutage(err error) bool {
	trouble := Job{}.troubleIn(err, "")
	return trouble != nil && trouble.Kind == task.ForgeIsDown
}
