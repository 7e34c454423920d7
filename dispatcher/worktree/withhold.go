package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/text"
)

// These limits keep a folder of dependencies or a dump out of the repository, where it would stay for ever.
const (
	maxFileBytes   = 100 << 20
	maxFolderFiles = 5000
	maxFolderBytes = 1 << 30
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
)

var explanations = map[reason]string{
	holdsSecret:      "holds a secret",
	nestedRepository: "a git repository of its own",
	editedSubmodule:  "a submodule with changes inside it",
	largeFile:        fmt.Sprintf("larger than %d MiB", maxFileBytes>>20),
	largeFolder:      fmt.Sprintf("more than %s new files or %d GiB", text.Number(maxFolderFiles), maxFolderBytes>>30),
	unreadable:       "cannot be read",
}

// withhold returns the work that must not be committed.
func (c *card) withhold(ctx context.Context, work []change, index []indexed) ([]withheld, error) {
	held, err := c.tree.nestedWork(ctx, work, index, c.record.byproductsIn(c.Worktree))
	if err != nil {
		return nil, err
	}
	sizes, err := c.sizesInGit(ctx, work)
	if err != nil {
		return nil, err
	}
	held = append(held, oversizedFolders(work, index, sizes)...)

	skip := pathsOf(held)
	for _, f := range work {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		size, isPresent := sizes[f.path]
		if !isPresent || skip.covers(f.path) {
			continue
		}
		why := largeFile
		if size <= maxFileBytes {
			why = c.inspect(ctx, f)
		}
		if why != "" {
			held = append(held, withheld{storedPath(f.path), why})
		}
	}
	slices.SortFunc(held, func(a, b withheld) int { return cmp.Compare(a.Path, b.Path) })
	return held, nil
}

// sizesInGit returns the room that each changed file or link would take in the repository. LFS files take none.
func (c *card) sizesInGit(ctx context.Context, work []change) (map[string]int64, error) {
	sizes := map[string]int64{}
	var large []string
	for _, f := range work {
		info, err := os.Lstat(filepath.Join(c.Worktree, f.path))
		if err != nil || info.IsDir() || f.modeNow == absentMode {
			continue
		}
		sizes[f.path] = info.Size()
		if info.Size() > maxFolderBytes/maxFolderFiles {
			large = append(large, f.path)
		}
	}
	if len(large) == 0 {
		return sizes, nil
	}
	fields, err := c.tree.runner().reading(nulSeparated(large)).fields(ctx, "check-attr", "-z", "--stdin", "filter")
	for attribute := range slices.Chunk(fields, 3) {
		if attribute[len(attribute)-1] == "lfs" {
			sizes[attribute[0]] = 0
		}
	}
	return sizes, err
}

func oversizedFolders(work []change, index []indexed, sizes map[string]int64) []withheld {
	var held []withheld
	for _, group := range groupNewFiles(work, index) {
		var total int64
		for _, file := range group.files {
			total += sizes[file]
		}
		if len(group.files) <= maxFolderFiles && (total <= maxFolderBytes || len(group.files) == 1) {
			continue
		}
		for _, path := range group.paths() {
			held = append(held, withheld{storedPath(path), largeFolder})
		}
	}
	return held
}

// warning names what is not on the card's branch, and says why.
func (c *card) warning() string {
	var sentences []string
	if len(c.record.Withheld) > 0 {
		list := text.JoinFirst(c.record.Withheld, 10, func(w withheld) string {
			return text.Quote(c.maskAll(string(w.Path))) + " (" + explanations[w.Reason] + ")"
		})
		sentences = append(sentences, "Not committed, and still in the worktree: "+list+".")
	}
	for _, branch := range c.record.Rescued {
		sentences = append(sentences, "The worker left a rebase or another branch that could not be merged into the "+
			"card's branch. Its files are on the branch "+branch+".")
	}
	return strings.Join(sentences, " ")
}

// pathSet holds paths in a worktree, with no slash at the end.
type pathSet map[string]bool

// covers reports whether the set has a path, or a folder above it.
func (s pathSet) covers(file string) bool {
	for file = path.Clean(file); len(s) > 0 && file != "."; file = path.Dir(file) {
		if s[file] {
			return true
		}
	}
	return false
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
