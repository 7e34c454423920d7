package worktree

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"andon/internal/text"
)

// withheld is a file or a folder that could not be committed, and stays in the worktree.
type withheld struct {
	Path   storedPath `json:"path"`
	Reason reason     `json:"reason"`
}

// reason says why something is withheld.
type reason string

const (
	holdsSecret      reason = "secret"
	nestedRepository reason = "repository"
	editedSubmodule  reason = "submodule"
	largeFile        reason = "large_file"
	largeFolder      reason = "large_folder"
	unreadable       reason = "unreadable"
	refusedName      reason = "name"
	amongByproducts  reason = "byproducts"
)

var explanations = map[reason]string{
	holdsSecret:      "holds a secret",
	nestedRepository: "a git repository of its own",
	editedSubmodule:  "a submodule with changes inside it",
	largeFile:        fmt.Sprintf("larger than %d MiB", maxFileBytes>>20),
	largeFolder:      fmt.Sprintf("more than %s new files or %d GiB", text.Number(maxFolderFiles), maxFolderBytes>>30),
	unreadable:       "cannot be read",
	refusedName:      "a name that git refuses",
	amongByproducts:  "in a folder that the setup or the check created",
}

// withhold returns the work that must not be committed.
func (c *card) withhold(ctx context.Context, work []change, index []indexed) ([]withheld, error) {
	held, err := c.tree.nestedWork(ctx, work, index, c.record.byproductsIn(c.Worktree))
	if err != nil {
		return nil, err
	}
	work = c.withoutMovedFiles(work)
	sizes, err := c.sizesInGit(ctx, work)
	if err != nil {
		return nil, err
	}
	held = append(held, oversizedFolders(work, index, sizes)...)

	skip := pathsOf(held)
	byproductFolders := c.record.byproductFolders()
	for _, f := range work {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		size, isPresent := sizes[f.path]
		if !isPresent || skip.covers(f.path) {
			continue
		}
		var why reason
		switch {
		case f.isNew() && byproductFolders.covers(f.path):
			why = amongByproducts
		case gitRefuses(c.Worktree, f.path):
			why = refusedName
		case size > maxFileBytes:
			why = largeFile
		default:
			why = c.scanFile(ctx, f)
		}
		if why != "" {
			held = append(held, withheld{storedPath(f.path), why})
		}
	}
	slices.SortFunc(held, func(a, b withheld) int { return cmp.Compare(a.Path, b.Path) })
	return held, nil
}

// withoutMovedFiles leaves out each new file that has the content of a deleted one. It adds nothing to the repository,
// and if it were withheld, only its deletion would be committed.
func (c *card) withoutMovedFiles(work []change) []change {
	deleted := map[string]bool{}
	idLength := 0
	for _, f := range work {
		if f.modeNow == absentMode && !f.isNew() {
			deleted[f.id], idLength = true, len(f.id)
		}
	}
	if len(deleted) == 0 {
		return work
	}
	return slices.DeleteFunc(slices.Clone(work), func(f change) bool {
		isMoved := f.isNew() && deleted[blobID(filepath.Join(c.Worktree, f.path), idLength)]
		return isMoved && c.maskAll(f.path) == f.path && !gitRefuses(c.Worktree, f.path)
	})
}

// gitFolderName matches a path that some file system would take for one inside .git.
var gitFolderName = regexp.MustCompile(`(?i)(^|[/\\])(\.git|git~1)[. ]*($|[/\\:])`)

// gitRefuses reports whether git would skip a path when it is added, without failing.
func gitRefuses(worktree, file string) bool {
	return gitFolderName.MatchString(file) || path.Base(file) == ".gitmodules" && !isFile(filepath.Join(worktree, file))
}

// warning names what is not on the card's branch, and says why.
func (c *card) warning(more ...string) string {
	var clauses []string
	if len(c.record.Withheld) > 0 {
		list := text.JoinFirst(c.record.Withheld, 10, func(w withheld) string {
			return c.quotePath(w.Path) + " (" + explanations[w.Reason] + ")"
		})
		clauses = append(clauses, "not committed, and still in the worktree: "+list)
	}
	if len(c.record.Staged) > 0 {
		clauses = append(clauses, "staged, but written by the setup or the check, and so kept only if the worker "+
			"commits them itself: "+text.JoinFirst(c.record.Staged, 10, c.quotePath))
	}
	for _, branch := range c.record.Rescued {
		clauses = append(clauses, "the worker left a rebase or another branch that could not be merged into the "+
			"card's branch, and its files are on the branch "+branch)
	}
	return strings.Join(append(clauses, more...), "; ")
}

func (c *card) quotePath(file storedPath) string {
	return text.Quote(c.maskAll(string(file)))
}

func pathsOf(held []withheld) pathSet {
	paths := pathSet{}
	for _, w := range held {
		paths[path.Clean(string(w.Path))] = true
	}
	return paths
}

func (r record) withheldPaths() pathSet {
	return pathsOf(r.Withheld)
}
