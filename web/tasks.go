package web

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/templates"
)

func taskID(r *http.Request) task.ID {
	return task.ParseID(chi.URLParam(r, "id"))
}

func (s *site) taskPage(w http.ResponseWriter, r *http.Request) error {
	story, err := s.store.Tasks.Story(r.Context(), taskID(r))
	if err != nil {
		return err
	}
	var log templates.LogView
	if n := len(story.Runs); n > 0 {
		if log, err = s.logOf(story.Runs[n-1]); err != nil {
			return err
		}
	}
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Task(f, story, log) })
}

// taskAction reads the action that a form asks for, and the word for having done it.
func taskAction(verb task.Verb, form url.Values) (action task.Action, done string, err error) {
	switch verb {
	case "comments":
		return task.AddComment(form.Get("body")), "Commented on", nil
	case task.VerbBlock:
		return task.Block(form.Get("reason"), ""), "Blocked", nil
	case task.VerbUnblock:
		return task.Unblock(form.Get("reason")), "Unblocked", nil
	case task.VerbPromote:
		return task.Promote(form.Get("note")), "Promoted", nil
	case task.VerbComplete:
		return task.Complete(task.Handoff{Summary: form.Get("summary")}), "Completed", nil
	case task.VerbReclaim:
		return task.Reclaim, "Restarted", nil
	case task.VerbArchive:
		return task.Archive, "Archived", nil
	case task.VerbReopen:
		return task.Reopen, "Reopened", nil
	default:
		return nil, "", fault.New(fault.NotFound, "a card has no action %s", text.Quote(string(verb)))
	}
}

func (s *site) actOnTask(w http.ResponseWriter, r *http.Request) error {
	action, done, err := taskAction(task.Verb(chi.URLParam(r, "verb")), r.PostForm)
	if err != nil {
		return err
	}
	card, err := s.store.Tasks.Apply(r.Context(), taskID(r), actorOf(r), action)
	if err != nil {
		return err
	}
	return s.accepted(w, r, didTo(done, card))
}

func didTo(done string, card task.Card) string {
	return fmt.Sprintf("%s “%s”.", done, text.Cut(text.Line(card.Title), 60))
}
