package worktree

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/diff"
	"andon/internal/rundir"
	"andon/internal/secret"
	"andon/internal/task"
)

// maxDiffBytes is how much of its files' text a stored diff keeps.
const maxDiffBytes = 8 << 20

// WriteDiffs stores the card's own work in the run's folder, and fills in its counts. If a person has reviewed it,
// it also stores what has changed since. Both diffs are masked.
func (j Job) WriteDiffs(ctx context.Context, dir rundir.Dir, changes *task.WorktreeChanges) error {
	if changes == nil || !changes.Known() {
		return nil
	}
	// A diff needs no configured program, so none is trusted.
	git, err := j.guard(ctx, j.Repository, nil)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(string(dir), "diff-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	d, err := newDiffer(ctx, git, j.Repository, scratch, changes.Base)
	if err != nil {
		return err
	}

	all, err := d.store(ctx, dir.AllChanges(), changes.Base, changes.Commit)
	if err != nil {
		return err
	}
	changes.Files = len(all.Files)
	changes.Insertions, changes.Deletions = all.Totals()

	reviewed, err := d.asReviewed(ctx, j.Reviewed)
	if err != nil || reviewed == "" {
		return err
	}
	_, err = d.store(ctx, dir.SinceReview(), reviewed, changes.Commit)
	return err
}

// differ compares the commits of a repository.
type differ struct {
	// repo has an empty work tree and no index, so it finds none of the card's attributes.
	repo runner
	// plain has only the repository's objects. Anyone's attributes or settings could have git call any file binary,
	// and show none of its changes.
	plain   runner
	scratch string
	// base is the commit that has all that the branch has of the base and the parents.
	base string
}

// headingPatterns match the lines that git may repeat above a hunk. It cuts them at 80 bytes, and part of a secret
// would not be masked, so of a longer line only the start of a declaration is taken.
const headingPatterns = `^[A-Za-z$_].{0,79}$` + "\n" + `^[A-Za-z$_].{0,78}\(`

func newDiffer(ctx context.Context, git Git, repository, scratch, base string) (differ, error) {
	repo := git.at(scratch).with("GIT_DIR="+repository, "GIT_WORK_TREE="+scratch,
		"GIT_INDEX_FILE="+filepath.Join(scratch, "absent"))
	format, err := repo.output(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return differ{}, err
	}
	plain := git.at(scratch).with("GIT_DIR="+filepath.Join(scratch, "plain.git"),
		"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1")
	if err := plain.run(ctx, "init", "--bare", "--template=", "--object-format="+format); err != nil {
		return differ{}, err
	}
	plain = plain.with("GIT_OBJECT_DIRECTORY="+filepath.Join(repository, "objects")).
		set("core.attributesFile", "/dev/null").
		set("diff.default.xfuncname", headingPatterns)
	return differ{repo: repo, plain: plain, scratch: scratch, base: base}, nil
}

// store writes the diff between two trees or commits to a patch.
func (d differ) store(ctx context.Context, patch rundir.Patch, from, to string) (diff.Index, error) {
	output, input := io.Pipe()
	defer output.Close()
	go func() { input.CloseWithError(d.compare(ctx, input, from, to)) }()
	text, index, err := diff.Shorten(output, maxDiffBytes)
	if err != nil {
		return diff.Index{}, err
	}
	if err := d.markGenerated(ctx, index.Files); err != nil {
		return diff.Index{}, err
	}
	return index, patch.Write(text, index)
}

// compare writes a masked patch.
func (d differ) compare(ctx context.Context, out io.Writer, from, to string) error {
	trees := []string{"-r", "--no-ext-diff", "--no-textconv", "--end-of-options", from, to, "--"}
	// This has a partial clone fetch the files that it lacks, which takes the repository's own settings.
	if err := d.repo.run(ctx, append([]string{"diff-tree", "--shortstat"}, trees...)...); err != nil {
		return err
	}
	masked := lineByLine(d.repo.git.Secrets).Writer(out)
	patch := append([]string{"diff-tree", "--patch", "--find-renames", "--abbrev"}, trees...)
	err := d.plain.stream(ctx, masked, patch...)
	return errors.Join(err, masked.Flush())
}

// lineByLine splits each secret that has line breaks, such as a private key, into its lines. A patch puts a sign before
// every line, so the whole secret would not be found in it, and to mask a line break would join two lines.
func lineByLine(secrets secret.Set) secret.Set {
	var lines []string
	for _, value := range secrets {
		lines = append(lines, strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' })...)
	}
	return secret.NewSet(lines...)
}

// markGenerated asks the base which files are generated, so that a card cannot fold its own changes away.
func (d differ) markGenerated(ctx context.Context, files []diff.File) error {
	if len(files) == 0 {
		return nil
	}
	base := d.repo.with("GIT_INDEX_FILE="+filepath.Join(d.scratch, "base")).set("core.splitIndex", "false")
	if err := base.run(ctx, "read-tree", "--no-sparse-checkout", "--end-of-options", d.base); err != nil {
		return err
	}
	var paths strings.Builder
	for _, file := range files {
		paths.WriteString(file.RawPath() + "\x00")
	}
	base = base.reading(strings.NewReader(paths.String()))
	answers, err := base.fields(ctx, "check-attr", "--cached", "--stdin", "-z", "linguist-generated")
	if err != nil {
		return err
	}
	// Each answer has three fields: the path, the attribute and its value.
	for i := range min(len(files), len(answers)/3) {
		value := answers[3*i+2]
		files[i].Generated = value == "set" || value == "true"
	}
	return nil
}
