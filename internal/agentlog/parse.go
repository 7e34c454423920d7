package agentlog

import "strings"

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
	// Lines has the text. For a call, the first line is the call itself, and the others are its result.
	Lines []string
}

// Parse splits a log, or the end of one, into its entries.
func Parse(log string) []Entry {
	var entries []Entry
	for line := range strings.Lines(log) {
		line = strings.TrimSuffix(line, "\n")
		var last *Entry
		if len(entries) > 0 {
			last = &entries[len(entries)-1]
		}
		kind, content := classify(line)
		result, isResult := strings.CutPrefix(line, ResultMark)
		switch {
		case last != nil && last.Kind == Call && isResult:
			last.Lines = append(last.Lines, result)
		case last != nil && last.Kind == kind && (kind == Output || kind == Message):
			last.Lines = append(last.Lines, content)
		case line != "":
			entries = append(entries, Entry{Kind: kind, Lines: []string{content}})
		}
	}
	return entries
}

func classify(line string) (Kind, string) {
	if message, ok := strings.CutPrefix(line, MessageMark); ok {
		return Message, message
	}
	if call, ok := strings.CutPrefix(line, CallMark); ok {
		return Call, call
	}
	if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
		return Note, line[1 : len(line)-1]
	}
	return Output, line
}
