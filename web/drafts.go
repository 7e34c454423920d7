package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/internal/diff"
	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
)

// maxQuote is how many characters of its line a comment keeps.
const maxQuote = 300

// addDraft saves a comment on a line. It quotes the line from the stored diff, which is what the person saw.
func (s *server) addDraft(w http.ResponseWriter, r *http.Request) error {
	d, id, fileText, err := s.loadDiffFile(r)
	if err != nil {
		return err
	}
	number, err := parseField(r.PostForm, templates.LineField, input.WholeNumber[int])
	if err != nil {
		return err
	}
	old := r.PostForm.Has(templates.OldSideField)
	line := task.LineRef{Path: d.Index.Files[id.File].PathOn(old), Number: number, Old: old}
	line.Commit = d.Run.Changes.Commit
	line.Quote, err = quoteLine(fileText, line)
	if err != nil {
		return err
	}
	draft := store.DraftComment{TaskID: d.Run.TaskID, Author: actorOf(r)}
	draft.LineComment = task.LineComment{Line: line, Body: draftBody(r)}
	if err := s.store.Drafts.Add(r.Context(), draft); err != nil {
		return err
	}
	return s.confirmQuietly(w, r, "Saved the comment.")
}

func quoteLine(fileText string, ref task.LineRef) (string, error) {
	for line := range diff.ParseLines(fileText) {
		number := line.New
		if ref.Old {
			number = line.Old
		}
		if number > 0 && number == ref.Number {
			return text.Truncate(text.CodeLine(line.Text), maxQuote), nil
		}
	}
	return "", fault.Field(templates.LineField,
		"the diff does not show line %d of %s", ref.Number, text.Quote(ref.Path))
}

func (s *server) editDraft(w http.ResponseWriter, r *http.Request) error {
	id, err := draftIDParam(r)
	if err != nil {
		return err
	}
	if err := s.store.Drafts.Edit(r.Context(), taskIDParam(r), actorOf(r), id, draftBody(r)); err != nil {
		return err
	}
	return s.confirmQuietly(w, r, "Saved the comment.")
}

func (s *server) removeDraft(w http.ResponseWriter, r *http.Request) error {
	id, err := draftIDParam(r)
	if err != nil {
		return err
	}
	if err := s.store.Drafts.Remove(r.Context(), taskIDParam(r), actorOf(r), id); err != nil {
		return err
	}
	return s.confirmQuietly(w, r, "Removed the comment.")
}

func draftIDParam(r *http.Request) (int64, error) {
	return input.WholeNumber[int64]("the comment's id", chi.URLParam(r, "number"))
}

func draftBody(r *http.Request) string {
	return text.NormalizeNewlines(r.PostForm.Get("body"))
}
