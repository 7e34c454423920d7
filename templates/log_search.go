package templates

import (
	"fmt"
	"net/url"
	"strconv"

	"andon/internal/logtext"
	"andon/internal/task"
	"andon/internal/text"
)

// These are the sizes of a page of a log's matches, and of the part of a log around one line.
const (
	LogMatchesPerPage = 50
	LogLinesPerPage   = 200
)

// LogSearch is the lines of a log that have some text, or those around one line.
type LogSearch struct {
	Run  task.Run
	Text string
	// Skip is how many matches come before this page.
	Skip int
	// Line is the number of the line whose neighbours are shown in place of the matches, or zero.
	Line int
	// HasGap is true if the log was so long that its middle was dropped.
	HasGap bool
	logtext.Result
}

// FirstLine returns the number of the first line that is shown around s.Line.
func (s LogSearch) FirstLine() int {
	return max(1, s.Line-LogLinesPerPage/2)
}

// describe says which lines are shown, and how many there are.
func (s LogSearch) describe() string {
	sought := text.QuoteTitle(s.Text, 60)
	switch last := min(s.Total, s.Skip+LogMatchesPerPage); {
	case s.Line > 0 && len(s.Lines) == 0:
		return fmt.Sprintf("The log has only %s.", text.Count(s.Total, "line"))
	case s.Line > 0:
		return fmt.Sprintf("Lines %s to %s of %s.",
			text.Number(s.FirstLine()), text.Number(s.lastLine()), text.Number(s.Total))
	case s.Total == 0:
		return "No line has " + sought + "."
	case s.Skip >= s.Total || s.Skip == 0 && last == s.Total:
		return fmt.Sprintf("%s %s %s.", text.Count(s.Total, "line"), text.Plural(s.Total, "has", "have"), sought)
	default:
		return fmt.Sprintf("%s lines have %s. These are matches %s to %s.",
			text.Number(s.Total), sought, text.Number(s.Skip+1), text.Number(last))
	}
}

func (s LogSearch) lastLine() int {
	return s.FirstLine() + len(s.Lines) - 1
}

// pageURL returns the address of a page of matches, or of the lines around one if line is not zero.
func (s LogSearch) pageURL(skip, line int, anchor string) string {
	query := url.Values{}
	if s.Text != "" {
		query.Set("search", s.Text)
	}
	for name, n := range map[string]int{"skip": skip, "line": line} {
		if n > 0 {
			query.Set(name, strconv.Itoa(n))
		}
	}
	address := url.URL{Path: RunURL(s.Run.ID), RawQuery: query.Encode(), Fragment: anchor}
	return address.String()
}

func lineAnchor(number int) string {
	return fmt.Sprint("line-", number)
}

// earlierURL returns the address of the page before this one, or "".
func (s LogSearch) earlierURL() string {
	switch {
	case s.Line > 0 && s.FirstLine() > 1:
		return s.pageURL(s.Skip, max(1, min(s.Line-LogLinesPerPage, s.Total)), logAnchor)
	case s.Line == 0 && s.Skip > 0:
		return s.pageURL(min(s.Skip, s.Total)-LogMatchesPerPage, 0, logAnchor)
	default:
		return ""
	}
}

// laterURL returns the address of the page after this one, or "".
func (s LogSearch) laterURL() string {
	switch {
	case s.Line > 0 && s.lastLine() < s.Total:
		return s.pageURL(s.Skip, s.lastLine()+1+LogLinesPerPage/2, logAnchor)
	case s.Line == 0 && s.Total-s.Skip > LogMatchesPerPage:
		return s.pageURL(s.Skip+LogMatchesPerPage, 0, logAnchor)
	default:
		return ""
	}
}

// noun says what the pages are pages of.
func (s LogSearch) noun() string {
	if s.Line > 0 {
		return "lines"
	}
	return "matches"
}
