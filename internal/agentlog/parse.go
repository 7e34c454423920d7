package agentlog

import (
	"regexp"
	"strings"
)

// Kind says what a part of a log is.
type Kind int

// The kinds of entry.
const (
	Output  Kind = iota // What a program printed, such as the check or the agent's stderr.
	Message             // What the agent said, in Markdown.
	Call                // A tool call, with the start of its result.
	Note                // A line in square brackets, by which Andon says what happened.
)

// Entry is one part of a log, without its marks.
type Entry struct {
	Kind Kind
	// Start is the index of the entry's first line in the log.
	Start int
	// Lines has the text of consecutive lines. For a call, the first is the call itself, and the others are its result.
	Lines []string
}

// Failed reports whether the entry is a tool call whose result is a failure.
func (e Entry) Failed() bool {
	if e.Kind != Call || len(e.Lines) < 2 {
		return false
	}
	return e.Lines[1] == FailedMark || strings.HasPrefix(e.Lines[1], FailedMark+": ")
}

// Parse splits the lines of a log, or of the end of one, into entries. It drops the empty lines between entries.
func Parse(lines []string) []Entry {
	var entries []Entry
	var open *Entry // open is the entry that has the previous line.
	for i, line := range lines {
		line = strings.TrimSuffix(line, "\n")
		kind, content := classify(line)
		result, isResult := strings.CutPrefix(line, ResultMark)
		switch {
		case open != nil && open.Kind == Call && isResult:
			open.Lines = append(open.Lines, result)
		case open != nil && open.Kind == kind && (kind == Output || kind == Message):
			open.Lines = append(open.Lines, content)
		case line == "":
			open = nil
		default:
			entries = append(entries, Entry{Kind: kind, Start: i, Lines: []string{content}})
			open = &entries[len(entries)-1]
		}
	}
	return entries
}

// Unmarked returns a line without the mark of a message, which is how a run's error quotes it.
func Unmarked(line string) string {
	return strings.TrimPrefix(line, MessageMark)
}

// notePattern matches words in square brackets. It leaves out what programs often print, such as a JSON array
// or "[INFO] built [3 files]".
var notePattern = regexp.MustCompile(`^\[(?:andon: (.*)|(\pL[^\]]* [^\]]+|\d[^\]]* \pL[^\]]*))\]$`)

func classify(line string) (Kind, string) {
	if message, ok := strings.CutPrefix(line, MessageMark); ok {
		return Message, message
	}
	if line == strings.TrimSpace(MessageMark) {
		return Message, ""
	}
	if call, ok := strings.CutPrefix(line, CallMark); ok {
		return Call, call
	}
	if note := notePattern.FindStringSubmatch(line); note != nil {
		return Note, note[1] + note[2]
	}
	return Output, line
}
