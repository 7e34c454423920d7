package web

import (
	"fmt"
	"strings"

	"andon/internal/agentlog"
	"andon/internal/logscan"
	"andon/internal/logtext"
	"andon/internal/task"
	"andon/internal/text"
	"andon/templates"
)

const (
	// maxErrorDistance is how many bytes before the end of a log its error is looked for.
	maxErrorDistance = 4 << 20
	// errorContext is how many lines are shown on each side of an error that comes before the end of its log.
	errorContext = 30
	// maxContextLine is the most characters that each of those lines shows.
	maxContextLine = 2000
)

// logView reads the end of a run's log, and marks the lines there that its error quotes.
func (s *server) logView(run task.Run) (templates.LogView, error) {
	view, _, err := s.readLog(run, maxLogBytes)
	return view, err
}

// logViewWithError is like logView, but adds the lines around the error if they come before the end that is shown.
func (s *server) logViewWithError(run task.Run) (templates.LogView, error) {
	view, complete, err := s.readLog(run, maxLogBytes)
	if err != nil || complete || !view.Truncated {
		return view, err
	}
	longer, _, err := s.readLog(run, maxErrorDistance)
	if err != nil {
		return templates.LogView{}, err
	}
	tailStart := max(0, len(longer.Tail)-len(view.Tail))
	view.AroundError = aroundMarks(longer.Tail[:tailStart])
	for i, line := range longer.Tail[tailStart:] {
		// The text stays, because the first line of the shorter view may be only the end of a very long one.
		view.Tail[i].Marked, view.Tail[i].First = line.Marked, line.First
	}
	return view, nil
}

// readLog reads at most n bytes from the end of a run's log. It also reports whether they have all of the run's error.
func (s *server) readLog(run task.Run, n int64) (view templates.LogView, complete bool, err error) {
	dir := s.home.RunDir(run)
	log, err := dir.Log()
	if err != nil {
		return templates.LogView{}, false, err
	}
	tail, err := log.Tail(n)
	if err != nil {
		return templates.LogView{}, false, err
	}
	view = templates.LogView{Run: run, Truncated: log.Size > n, Removed: s.home.LogWasRemoved(run)}
	view.Tail = splitLog(tail, log.Size-int64(len(tail)))
	quoted := task.QuotedOutput(run.Error)
	if quoted == "" {
		return view, true, nil
	}
	quotable := make([]string, len(view.Tail))
	for i, line := range view.Tail {
		quotable[i] = dir.ShortenPaths(line.Text.String())
		if run.Agent != "" {
			quotable[i] = agentlog.Unmarked(quotable[i])
		}
	}
	found, complete := logscan.Locate(quoted, quotable)
	for _, i := range found {
		view.Tail[i].Marked = true
		view.Tail[i].First = i == found[0]
	}
	return view, complete, nil
}

// splitLog returns the lines of the part of a log that starts at an offset.
func splitLog(part string, offset int64) []templates.LogLine {
	var lines []templates.LogLine
	var decoder logtext.Decoder
	for stored := range strings.Lines(part) {
		// A carriage return starts a line too. Each of those has at least that one byte, so no two share an offset.
		next := offset
		for line := range decoder.Lines(stored) {
			lines = append(lines, templates.LogLine{Text: line, Offset: next})
			next++
		}
		offset += int64(len(stored))
	}
	return lines
}

// aroundMarks returns the marked lines and their neighbours, with a note wherever lines between them are left out.
func aroundMarks(lines []templates.LogLine) []templates.LogLine {
	var shown []templates.LogLine
	next := 0
	for i, line := range lines {
		if !line.Marked {
			continue
		}
		start := max(next, i-errorContext)
		if start > next && shown != nil {
			note := fmt.Sprintf("[andon: %s not shown]\n", text.Count(start-next, "line"))
			shown = append(shown, templates.LogLine{Text: logtext.Line{{Text: note}}})
		}
		next = min(len(lines), i+errorContext+1)
		for _, near := range lines[start:next] {
			plain := strings.TrimSuffix(near.Text.String(), "\n")
			if short := text.Truncate(plain, maxContextLine); short != plain {
				near.Text = logtext.Line{{Text: short + "\n"}}
			}
			shown = append(shown, near)
		}
	}
	return shown
}
