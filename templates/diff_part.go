package templates

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"andon/internal/diff"
	"andon/internal/syntax"
	"andon/internal/text"
)

// A file's lines are rendered in parts, and an update of the page renders none of them. It only says which version
// of each part is current, so its cost does not depend on the size of the diff. review.js fetches the rest.
const (
	linesPerPart = 500
	// maxParts limits how much of one file a page shows, because a browser becomes too slow to use.
	maxParts = 40
	// lineHeight is the height of a line in the stylesheet, in pixels.
	lineHeight = 20
	// colourTimeout limits the time that one part may spend on its colours.
	colourTimeout = time.Second
)

// PartID names one part of one file of a diff. Both numbers count from zero.
type PartID struct {
	File, Part int
}

// Lines returns the part's lines, given the text of its file.
func (id PartID) Lines(fileText string) []diff.Line {
	var lines []diff.Line
	seen := 0
	for line := range diff.ParseLines(fileText) {
		part := seen / linesPerPart
		if part > id.Part {
			break
		}
		if part == id.Part {
			lines = append(lines, line)
		}
		seen++
	}
	return lines
}

func partCount(file diff.File) int {
	return min(maxParts, (file.Lines+linesPerPart-1)/linesPerPart)
}

// partHeight is the room that is kept for a part until it has been fetched, so that the page does not jump.
func partHeight(file diff.File, part int) int {
	return lineHeight * min(linesPerPart, file.Lines-part*linesPerPart)
}

func (d Diff) partElementID(id PartID) string {
	return fmt.Sprint(d.fileID(id.File), "-", id.Part)
}

func (d Diff) partURL(id PartID) string {
	return fmt.Sprintf("%s/diff/%s/%d/%d", RunURL(d.Run.ID), d.Scope, id.File, id.Part)
}

// version changes whenever the rendering of a file's parts does, which only its comments can bring about.
func (d Diff) version(file diff.File) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, d.commentsOn(file))))
}

// row is a line of a diff as a page shows it.
type row struct {
	diff.Line
	spans    []syntax.Span
	comments []LineComment
	// showsCR is true if the line's ending is worth showing, as the lines around it do not all have the same.
	showsCR bool
	// isTabStop is true for the one line of a part that the Tab key reaches. The arrow keys lead to the others.
	isTabStop bool
}

func (r row) key() string {
	return fmt.Sprint(r.Old, "-", r.New)
}

func (d Diff) rows(file diff.File, lines []diff.Line) []row {
	hasPlainEnding := slices.ContainsFunc(lines, func(l diff.Line) bool { return l.IsCode() && !l.CRLF })
	firstCode := slices.IndexFunc(lines, diff.Line.IsCode)
	rows := make([]row, len(lines))
	for i, line := range lines {
		line.Text = text.CodeLine(line.Text)
		rows[i] = row{Line: line, showsCR: line.CRLF && hasPlainEnding, isTabStop: i == firstCode}
	}
	for _, comment := range d.commentsOn(file) {
		if i := slices.IndexFunc(rows, func(r row) bool { return comment.isAt(r.Line, d.Run.Changes.Commit) }); i >= 0 {
			rows[i].comments = append(rows[i].comments, comment)
		}
	}
	colourHunks(syntax.New(file.Path, colourTimeout), rows)
	return rows
}

// colourHunks colours each side of each hunk by itself, because only those are consecutive lines of a file.
func colourHunks(highlighter syntax.Highlighter, rows []row) {
	for len(rows) > 0 {
		end := 1
		for end < len(rows) && rows[end].Kind != diff.Hunk {
			end++
		}
		hunk := rows[:end]
		if slices.ContainsFunc(hunk, func(r row) bool { return r.Kind == diff.Removed }) {
			colourSide(highlighter, hunk, diff.Removed)
		}
		colourSide(highlighter, hunk, diff.Added)
		rows = rows[end:]
	}
}

func colourSide(highlighter syntax.Highlighter, hunk []row, side diff.Kind) {
	var members []*row
	var lines []string
	for i := range hunk {
		if r := &hunk[i]; r.Kind == side || r.Kind == diff.Unchanged {
			members = append(members, r)
			lines = append(lines, r.Text)
		}
	}
	for i, spans := range highlighter.Lines(lines) {
		members[i].spans = spans
	}
}

// codeSpans is written by hand, because templ would put white space between the spans.
func codeSpans(spans []syntax.Span) templ.Component {
	var markup strings.Builder
	for _, span := range spans {
		if span.Class == "" {
			markup.WriteString(templ.EscapeString(span.Text))
		} else {
			fmt.Fprintf(&markup, `<span class="%s">%s</span>`, span.Class, templ.EscapeString(span.Text))
		}
	}
	return templ.Raw(markup.String())
}
