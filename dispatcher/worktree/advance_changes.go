package worktree

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// changesInTheWay lists a checkout's uncommitted files that a move would touch. Git refuses most of them by itself,
// but would bring back a file that its owner has deleted.
func (j Job) changesInTheWay(ctx context.Context, m move, c checkout) ([]string, error) {
	diff, err := j.repo().fields(ctx, "diff-tree", "-r", "-z", "--no-renames", m.from, m.to)
	if err != nil {
		return nil, err
	}
	incoming := map[string]string{} // This maps each path that changes to its new object.
	folders := map[string][]string{}
	for entry := range slices.Chunk(diff, 2) {
		file := entry[1]
		incoming[file] = strings.Fields(entry[0])[3]
		for _, folder := range foldersOf(file) {
			folders[folder] = append(folders[folder], file)
		}
	}
	changes, err := j.statusOf(ctx, c)
	if err != nil {
		return nil, err
	}

	var files []string
	for _, change := range changes {
		file, isFolder := strings.CutSuffix(change.path, "/")
		object, changing := incoming[file]
		becomesFile := func(folder string) bool { return strings.Trim(incoming[folder], "0") != "" }
		switch {
		case changing && change.staged == object:
			// The file is already as it will be, as it is after a landing that was cut short.
		case changing, change.unmerged, slices.ContainsFunc(foldersOf(file), becomesFile):
			files = append(files, file)
		case isFolder: // Git does not list what is in an ignored folder.
			for _, inside := range folders[file] {
				if exists(filepath.Join(c.path, inside)) {
					files = append(files, inside)
				}
			}
		case len(folders[file]) > 0:
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// isStaged reports whether a checkout's index is known to have all that a move changes.
func (j Job) isStaged(ctx context.Context, m move, c checkout) bool {
	changing, err := j.repo().fields(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", m.from, m.to)
	if err != nil {
		return false
	}
	different, err := j.inCheckout(c).fields(ctx, "diff-index", "--cached", "-z", "--name-only", "--no-renames", m.to)
	slices.Sort(changing)
	return err == nil && !slices.ContainsFunc(different, func(file string) bool {
		_, found := slices.BinarySearch(changing, file)
		return found
	})
}

// foldersOf lists the folders that lead to a path in a repository.
func foldersOf(file string) []string {
	var folders []string
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// localChange is a path of a checkout that is edited, staged, untracked or ignored.
type localChange struct {
	path string
	// staged is the object in the index, if the file itself does not differ from that.
	staged   string
	unmerged bool
}

// statusOf lists the changes in a checkout, or only those to some of its files. It takes no lock.
func (g Git) statusOf(ctx context.Context, c checkout, files ...string) ([]localChange, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching",
		"--ignore-submodules=dirty", "--"}
	entries, err := g.inCheckout(c).with("GIT_LITERAL_PATHSPECS=1").fields(ctx, append(args, files...)...)
	if err != nil {
		return nil, err
	}
	var changes []localChange
	for _, entry := range entries {
		switch entry[0] {
		case '1': // 1 XY SUBMODULE MODE MODE MODE OBJECT_IN_HEAD OBJECT_IN_INDEX PATH
			fields := strings.SplitN(entry, " ", 9)
			change := localChange{path: fields[8]}
			if fields[1][1] == '.' {
				change.staged = fields[7]
			} else if fields[1][0] == '.' && fields[2][0] == 'S' {
				continue // A submodule that has not been updated loses nothing when its pointer moves again.
			}
			changes = append(changes, change)
		case 'u':
			changes = append(changes, localChange{path: strings.SplitN(entry, " ", 11)[10], unmerged: true})
		case '?', '!':
			changes = append(changes, localChange{path: entry[2:]})
		}
	}
	return changes, nil
}
