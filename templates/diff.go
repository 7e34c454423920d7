package templates

import (
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// DiffView is the start of what a run left in its worktree.
type DiffView struct {
	Run   task.Run
	Patch string
	Cut   bool // there is more after it
}

// fileDiff is one file's part of a patch.
type fileDiff struct {
	name, note     string
	lines          []diffLine
	added, removed int
}

type diffLine struct{ class, words string }

// The headers of git's that say something of a file, and what a page calls that.
var fileNotes = [][2]string{{"new file", "new"}, {"deleted file", "deleted"}, {"rename from", "renamed"}, {"new mode", "mode changed"}, {"Binary files", "binary"}}

func filesIn(patch string) (files []*fileDiff) {
	var file *fileDiff
	for line := range strings.Lines(patch) {
		// A line is told by its first byte, before any escape or carriage return in it is dropped.
		words := strings.ReplaceAll(text.Plain(line), "\n", "") + "\n"
		switch {
		case strings.HasPrefix(line, "diff --git "):
			file = &fileDiff{name: nameIn(strings.TrimSpace(strings.TrimPrefix(words, "diff --git ")))}
			files = append(files, file)
		case file == nil:
		case strings.HasPrefix(line, "@@"):
			file.lines = append(file.lines, diffLine{"hunk", words})
		case len(file.lines) == 0:
			file.readHeader(strings.TrimSpace(words))
		case line[0] == '+':
			file.lines, file.added = append(file.lines, diffLine{"added", words}), file.added+1
		case line[0] == '-':
			file.lines, file.removed = append(file.lines, diffLine{"removed", words}), file.removed+1
		default:
			file.lines = append(file.lines, diffLine{"", words})
		}
	}
	return files
}

// nameIn reads "a/NAME b/NAME", in which a name may hold spaces. A rename's header corrects it.
func nameIn(pair string) string {
	return strings.Replace(strings.ToValidUTF8(pair[min(len(pair), len(pair)/2+1):], ""), "b/", "", 1)
}

func (f *fileDiff) readHeader(line string) {
	if name, renamed := strings.CutPrefix(line, "rename to "); renamed {
		f.name = name
	}
	for _, note := range fileNotes {
		if strings.HasPrefix(line, note[0]) {
			f.note = strings.TrimSpace(f.note + " " + note[1])
		}
	}
}

// reviewWords adds to a line what a reviewer wants to know of a run: "· 4 files, +120 −8 · $0.41".
func reviewWords(run *task.Run) (words string) {
	if run != nil && run.Changes != nil {
		words += " · " + run.Changes.Describe()
	}
	if run != nil && run.Changes != nil && run.Changes.Uncommitted {
		words += " · not all committed"
	}
	if run != nil && run.Check != nil && run.Check.Passed {
		words += " · check passed"
	}
	if run != nil && run.CostUSD != nil {
		words += " · " + run.Cost()
	}
	return words
}
