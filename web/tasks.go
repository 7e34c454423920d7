package web

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/task"
	"andon/internal/text"
	"andon/templates"
)

func taskID(r *http.Request) task.ID {
	return task.ParseID(chi.URLParam(r, "id"))
}

func (s *site) taskPage(w http.ResponseWriter, r *http.Request) error {
	story, err := s.store.Tasks.Details(r.Context(), taskID(r))
	if err != nil {
		return err
	}
	var log templates.LogView
	if n := len(story.Runs); n > 0 {
		if log, err = s.logOf(story.Runs[n-1]); err != nil {
			return err
		}
	}
	changed, _ := story.LastChanges()
	diff := s.diffOf(changed)
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Task(f, story, log, diff) })
}

// relink changes a link between the page's card and the one that its form names.
func (s *site) relink(w http.ResponseWriter, r *http.Request) error {
	change, done := s.store.Tasks.Link, "Linked"
	if chi.URLParam(r, "verb") == "unlink" {
		change, done = s.store.Tasks.Unlink, "Unlinked"
	}
	parent, child := task.ParseID(r.PostForm.Get("parent_id")), taskID(r)
	if r.PostForm.Has("child_id") {
		parent, child = child, task.ParseID(r.PostForm.Get("child_id"))
	}
	card, err := change(r.Context(), actorOf(r), parent, child)
	if err != nil {
		return err
	}
	return s.accepted(w, r, didTo(done, card))
}

func didTo(done string, card task.Card) string {
	return done + " " + quotedTitle(card) + "."
}

func quotedTitle(card task.Card) string {
	return "“" + text.Truncate(text.Line(card.Title), 60) + "”"
}
