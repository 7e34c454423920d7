package worktree

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// newFiles is a group of files that HEAD lacks: those of one new folder, or the loose ones in a folder that it has.
type newFiles struct {
	// folder is empty for loose files.
	folder string
	files  []string
}

// paths returns the fewest paths that stand for the group.
func (g newFiles) paths() []string {
	if g.folder == "" {
		return g.files
	}
	return []string{g.folder + "/"}
}

// groupNewFiles groups the new files among some changes.
func groupNewFiles(changes []change, index []indexed) []newFiles {
	isNew := pathSet{}
	for _, f := range changes {
		if f.isNew() && !f.isRepository() {
			isNew[f.path] = true
		}
	}
	if len(isNew) == 0 {
		return nil
	}
	tracked := pathSet{".": true}
	for _, file := range index {
		for dir := path.Dir(file.path); !isNew[file.path] && !tracked[dir]; dir = path.Dir(dir) {
			tracked[dir] = true
		}
	}
	byFolder := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(isNew)) {
		folder := path.Dir(file)
		for !tracked[path.Dir(folder)] {
			folder = path.Dir(folder)
		}
		byFolder[folder] = append(byFolder[folder], file)
	}
	var groups []newFiles
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if tracked[folder] {
			groups = append(groups, newFiles{files: byFolder[folder]})
		} else {
			groups = append(groups, newFiles{folder, byFolder[folder]}.split()...)
		}
	}
	return groups
}

// split separates a subfolder that has nine tenths of the files, so that a new project is not mistaken for the
// node_modules inside it.
func (g newFiles) split() []newFiles {
	// The files are sorted, so such a subfolder has the middle one.
	name, _, isDeeper := strings.Cut(strings.TrimPrefix(g.files[len(g.files)/2], g.folder+"/"), "/")
	inner := newFiles{folder: g.folder + "/" + name}
	var rest newFiles
	for _, file := range g.files {
		if isWithin(file, inner.folder) {
			inner.files = append(inner.files, file)
		} else {
			rest.files = append(rest.files, file)
		}
	}
	if !isDeeper || len(rest.files)*10 > len(g.files) {
		return []newFiles{g}
	}
	return append(inner.split(), rest)
}
