package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"andon/internal/text"
)

// findReplacedSubmodule returns an [*obstacle] if a move puts a file or a link where a checkout has a submodule's
// files. Git would delete them all, without asking whether they have been committed.
func (j Job) findReplacedSubmodule(ctx context.Context, m move, c checkout) error {
	before, err := j.repo().differences(ctx, m.to, m.from)
	if err != nil {
		return err
	}
	modules := slices.DeleteFunc(before, func(e entry) bool {
		return !e.isSubmodule() || !hasEntries(filepath.Join(c.path, e.path))
	})
	if len(modules) == 0 {
		return nil
	}
	after, err := j.repo().differences(ctx, m.from, m.to)
	if err != nil {
		return err
	}
	files := pathSet{}
	for _, e := range after {
		files[e.path] = e.isRegular() || e.mode == symlinkMode
	}
	for _, module := range modules {
		if files.covers(module.path) {
			return &obstacle{
				evidence: fmt.Sprintf("%s is checked out in %s, where landing would delete all that is in the "+
					"submodule %s: move that folder away, empty it with `git submodule deinit`, "+
					"or switch to another branch", m.branch, c.path, text.SingleLine(module.path)),
				files: []string{module.path},
			}
		}
	}
	return nil
}
