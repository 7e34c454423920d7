package templates

import (
	"cmp"
	"fmt"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// KeepField returns the field that has the choice for one of a card's conflicts. A position names any file safely,
// and the card's version makes sure that the list is still the same.
func KeepField(position int) string {
	return fmt.Sprint("keep_", position)
}

// conflictedFile is a file that needs a choice. Its position is that of its first conflict.
type conflictedFile struct {
	task.Conflict
	position int
}

// conflictedFiles lists each file once, because one choice settles its conflicts with the base and with every parent.
func conflictedFiles(conflicts []task.Conflict) []*conflictedFile {
	var files []*conflictedFile
	byPath := map[string]*conflictedFile{}
	for position, conflict := range conflicts {
		if file := byPath[conflict.Path]; file != nil {
			file.add(conflict)
			continue
		}
		byPath[conflict.Path] = &conflictedFile{conflict, position}
		files = append(files, byPath[conflict.Path])
	}
	return files
}

func (f *conflictedFile) add(later task.Conflict) {
	f.With += ", " + later.With
	f.HasMarkers = f.HasMarkers && later.HasMarkers
	f.Keep = cmp.Or(f.Keep, later.Keep)
	f.BaseLines += later.BaseLines
	if f.Lacking != later.Lacking {
		f.Lacking = ""
	}
}

// label says what the choice of a side keeps.
func (f *conflictedFile) label(side task.Side) string {
	part := "version"
	if f.HasMarkers {
		part = "lines"
	}
	switch {
	case side == task.CardSide && f.Lacking == side:
		return "No such file, as on this card"
	case side == task.CardSide:
		return "This card's " + part
	case f.Lacking == side:
		return "No such file, as in " + shortTitle(f.With)
	default:
		return "The " + part + " in " + shortTitle(f.With)
	}
}

func (f *conflictedFile) isQuoted() bool {
	return f.HasMarkers && f.CardLines+f.BaseLines != ""
}

// visibleLines shows code as a diff does.
func visibleLines(code string) string {
	lines := strings.Split(strings.TrimSuffix(text.NormalizeNewlines(code), "\n"), "\n")
	for i, line := range lines {
		lines[i] = text.CodeLine(line)
	}
	return strings.Join(lines, "\n")
}
