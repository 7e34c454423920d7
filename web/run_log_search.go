package web

import (
	"io"
	"net/http"
	"strings"

	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/logtext"
	"andon/internal/task"
	"andon/templates"
)

// searchLog reads the part of a run's log that the address asks for: the lines that match a search, or those around
// one line. It returns nil if the address asks for neither.
func (s *server) searchLog(r *http.Request, run task.Run) (*templates.LogSearch, error) {
	view := templates.LogSearch{Run: run, Text: strings.TrimSpace(r.Form.Get("search"))}
	var err error
	if view.Line, err = parseField(r.Form, "line", input.WholeNumber[int]); err != nil {
		return nil, err
	}
	if view.Skip, err = parseField(r.Form, "skip", input.WholeNumber[int]); err != nil {
		return nil, err
	}
	if err := limit.Note.Check("search", view.Text); err != nil {
		return nil, err
	}
	if view.Text == "" && view.Line == 0 || s.home.LogWasRemoved(run) {
		return nil, nil
	}
	if isHTMX(r) {
		return &view, nil // An update leaves the lines as they are, so it need not read the whole log again.
	}

	log, err := s.home.RunDir(run).Log()
	if err != nil {
		return nil, err
	}
	view.HasGap = log.HasGap()
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(log.Copy(writer, 0)) }()
	if view.Line > 0 {
		view.Result, err = logtext.Range(reader, view.Text, view.FirstLine(), templates.LogLinesPerPage)
	} else {
		view.Result, err = logtext.Search(reader, view.Text, view.Skip, templates.LogMatchesPerPage)
	}
	return &view, err
}
