package web

import (
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"andon/internal/diff"
	"andon/internal/fault"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/templates"
)

// diffPartPattern is the route of one part of one file of a run's diff.
const diffPartPattern = "/runs/{id}/diff/{scope:all|since}/{file}/{part}"

// These limit how much of a diff comes with a page that a person opens, because colouring it is slow.
const (
	maxLoadedFiles = 20
	maxLoadedBytes = 64 << 10
)

func (s *server) patchOf(run task.Run, scope templates.DiffScope) rundir.Patch {
	if scope == templates.SinceReview {
		return s.home.RunDir(run).SinceReview()
	}
	return s.home.RunDir(run).AllChanges()
}

// hasPatch reports whether a run has a diff in which anything has changed.
func (s *server) hasPatch(run task.Run, scope templates.DiffScope) bool {
	return len(s.readDiff(run, scope).Index.Files) > 0
}

// readDiff returns a diff with no files if the run has none, or if `andon gc` has removed it.
func (s *server) readDiff(run task.Run, scope templates.DiffScope) templates.Diff {
	d := templates.Diff{Run: run, Scope: scope}
	if run.Changes != nil {
		d.Index = s.indexes.get(s.patchOf(run, scope))
	}
	return d
}

// diffView returns the page of a diff's files that the request asks for.
func (s *server) diffView(
	r *http.Request, run task.Run, comments []templates.LineComment, scope templates.DiffScope,
) templates.DiffView {
	first, _ := strconv.Atoi(r.Form.Get(templates.FirstFileParam)) // What is not a number gives the first page.
	view := templates.DiffView{
		Diff:     s.readDiff(run, scope),
		PagePath: r.URL.Path,
		Filter:   r.Form.Get(templates.PathParam),
		First:    max(0, first),
	}
	view.Comments = comments
	if !isHTMX(r) {
		view.Loaded = s.loadFirstParts(view)
	}
	return view
}

// loadFirstParts reads the files at the top of a page. One that cannot be read is left for the browser to fetch.
func (s *server) loadFirstParts(view templates.DiffView) map[templates.PartID][]diff.Line {
	loaded := map[templates.PartID][]diff.Line{}
	positions, _ := view.Page()
	var total int64
	for _, position := range positions {
		file := view.Index.Files[position]
		if file.FoldReason() != "" {
			continue
		}
		if total += file.Size; total > maxLoadedBytes || len(loaded) == maxLoadedFiles {
			break
		}
		id := templates.PartID{File: position}
		if text, err := s.patchOf(view.Run, view.Scope).Text(file); err == nil {
			loaded[id] = id.Lines(text)
		}
	}
	return loaded
}

// commentsOnDiff returns the comments on the lines of a run's card, with the drafts of the person who asks.
func (s *server) commentsOnDiff(r *http.Request, run task.Run) ([]templates.LineComment, error) {
	if run.Changes == nil {
		return nil, nil
	}
	card, err := s.store.Tasks.Details(r.Context(), run.TaskID)
	if err != nil {
		return nil, err
	}
	drafts, err := s.store.Drafts.List(r.Context(), run.TaskID, actorOf(r))
	if err != nil {
		return nil, err
	}
	return templates.LineComments(card, drafts), nil
}

// diffPart renders a part of a file, which a page fetches when it comes into view and when its comments change.
func (s *server) diffPart(w http.ResponseWriter, r *http.Request) error {
	d, id, text, err := s.loadDiffFile(r)
	if err != nil {
		return err
	}
	d.Comments, err = s.commentsOnDiff(r, d.Run)
	if err != nil {
		return err
	}
	if isHTMX(r) {
		return render(w, r, http.StatusOK, templates.DiffLines(d, id, id.Lines(text)))
	}
	return render(w, r, http.StatusOK, templates.DiffPartPage(d, id, id.Lines(text)))
}

// loadDiffFile reads the path of a [diffPartPattern], and returns the text of the whole file that it names.
func (s *server) loadDiffFile(r *http.Request) (d templates.Diff, id templates.PartID, text string, err error) {
	run, err := s.loadRun(r)
	if err != nil {
		return d, id, "", err
	}
	d = s.readDiff(run, templates.DiffScope(chi.URLParam(r, "scope")))
	file, fileErr := strconv.Atoi(chi.URLParam(r, "file"))
	part, partErr := strconv.Atoi(chi.URLParam(r, "part"))
	if fileErr != nil || partErr != nil || file < 0 || file >= len(d.Index.Files) {
		return d, id, "", fault.New(fault.NotFound, "the diff of that run has no such file, or is no longer kept")
	}
	text, err = s.patchOf(run, d.Scope).Text(d.Index.Files[file])
	return d, templates.PartID{File: file, Part: part}, text, err
}
