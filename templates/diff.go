package templates

import (
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// DiffView is the start of the diff that a run left in its worktree.
type DiffView struct {
	Run       task.Run
	Patch     string
	Truncated bool // Truncated is true if the diff has more after Patch.
}

// A file whose diff has more lines than maxExpandedLines starts collapsed.
const maxExpandedLines = 300

// fileDiff is one file's part of a patch.
type fileDiff struct {
	name           string
	note           string // note says, for example, that the file is new or binary.
	lines          []diffLine
	added, removed int
}

type diffLine struct {
	class string
	text  string
}

// headerNotes gives the note that a file gets for each kind of header line in git's output.
var headerNotes = []struct{ prefix, note string }{
	{"new file", "new"},
	{"deleted file", "deleted"},
	{"rename from", "renamed"},
	{"new mode", "mode changed"},
	{"Binary files", "binary"},
}

// parsePatch splits the output of git diff into files.
func parsePatch(patch string) []*fileDiff {
	const fileHeader = "diff --git "
	var files []*fileDiff
	var file *fileDiff
	for raw := range strings.Lines(patch) {
		// The raw line decides the kind of line, because removing control characters can change how it starts.
		line := strings.ReplaceAll(text.Plain(raw), "\n", "") + "\n"
		switch {
		case strings.HasPrefix(raw, fileHeader):
			paths := strings.TrimSpace(strings.TrimPrefix(line, fileHeader))
			file = &fileDiff{name: parseFileName(paths)}
			files = append(files, file)
		case file == nil:
			continue
		case strings.HasPrefix(raw, "@@"):
			file.lines = append(file.lines, diffLine{"hunk", line})
		case len(file.lines) == 0:
			file.readHeader(strings.TrimSpace(line))
		case raw[0] == '+':
			file.lines = append(file.lines, diffLine{"added", line})
			file.added++
		case raw[0] == '-':
			file.lines = append(file.lines, diffLine{"removed", line})
			file.removed++
		default:
			file.lines = append(file.lines, diffLine{"", line})
		}
	}
	return files
}

// parseFileName returns NAME from "a/NAME b/NAME". A name may contain spaces, so it splits the text in the middle.
// That is wrong for a renamed file, whose name [fileDiff.readHeader] sets later.
func parseFileName(paths string) string {
	middle := min(len(paths), len(paths)/2+1)
	secondPath := strings.ToValidUTF8(paths[middle:], "")
	return strings.Replace(secondPath, "b/", "", 1)
}

// readHeader reads one of the lines that come before a file's first hunk.
func (f *fileDiff) readHeader(line string) {
	if name, renamed := strings.CutPrefix(line, "rename to "); renamed {
		f.name = name
	}
	for _, header := range headerNotes {
		if strings.HasPrefix(line, header.prefix) {
			f.note = strings.TrimSpace(f.note + " " + header.note)
		}
	}
}
