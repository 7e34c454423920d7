package templates

import (
	"fmt"
	"slices"
	"strings"

	"andon/internal/agentlog"
	"andon/internal/logtext"
)

// conversationEntry is a part of an agent's log.
type conversationEntry struct {
	agentlog.Entry
	// id stays the same as the log grows, so that an update leaves an open fold where it is.
	id string
	// lines are the entry's lines without their marks.
	lines []LogLine
}

// conversation splits the end of an agent's log into its messages, tool calls, notes and other output.
func (v LogView) conversation() []conversationEntry {
	texts := make([]string, len(v.Tail))
	for i, line := range v.Tail {
		texts[i] = line.Text.String()
	}
	var entries []conversationEntry
	for _, entry := range agentlog.Parse(texts) {
		lines := slices.Clone(v.Tail[entry.Start:][:len(entry.Lines)])
		for i, content := range entry.Lines {
			end := len(strings.TrimSuffix(texts[entry.Start+i], "\n"))
			if entry.Kind == agentlog.Note { // Only a note is not the end of its line.
				lines[i].Text = logtext.Line{{Text: content + "\n"}}
			} else {
				lines[i].Text = append(lines[i].Text.Slice(end-len(content), end), logtext.Span{Text: "\n"})
			}
		}
		id := fmt.Sprint("entry-", v.Run.ID, "-", lines[0].Offset)
		entries = append(entries, conversationEntry{Entry: entry, id: id, lines: lines})
	}
	return entries
}

// isQuoted reports whether the run's error quotes any of the entry.
func (e conversationEntry) isQuoted() bool {
	return slices.ContainsFunc(e.lines, func(line LogLine) bool { return line.Marked })
}

// toolAndSubject splits a call into the tool's name and what it was called with.
func (e conversationEntry) toolAndSubject() (tool, subject string) {
	tool, subject, _ = strings.Cut(e.Lines[0], " ")
	return tool, subject
}
