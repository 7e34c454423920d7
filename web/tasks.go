package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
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

// The actions of a card's page, besides the verbs of the rules.
const (
	verbComment task.Verb = "comments"
	verbAssign  task.Verb = "assign"
	verbApprove task.Verb = "approve"
)

// taskAction reads the action that a form asks for, and the word for having done it.
func taskAction(verb task.Verb, note string, form url.Values) (action task.Action, done string, err error) {
	switch verb {
	case verbComment:
		return task.AddComment(note), "Commented on", nil
	case verbAssign:
		return task.Edit(wire.TaskPatch{Assignee: wire.Set(new(form.Get("assignee")))}.Apply), "Assigned", nil
	case task.VerbBlock:
		return task.Block(note, ""), "Blocked", nil
	case task.VerbUnblock:
		return task.Unblock(note), "Unblocked", nil
	case task.VerbPromote:
		return task.Promote(note), "Promoted", nil
	case task.VerbComplete:
		return task.Complete(task.Handoff{Summary: note}), "Completed", nil
	case verbApprove:
		return task.Approve(note), "Approved", nil
	case task.VerbRequestChanges:
		return task.RequestChanges(note), "Sent back", nil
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
	form := r.PostForm
	verb := task.Verb(cmp.Or(form.Get("verb"), chi.URLParam(r, "verb"))) // a form may have a second button
	note := cmp.Or(form.Get("reason"), form.Get("note"), form.Get("summary"), form.Get("body"))
	action, done, err := taskAction(verb, note, form)
	if err != nil {
		return err
	}
	card, err := s.store.Tasks.Apply(r.Context(), taskID(r), actorOf(r), task.IfVersion(form.Get("seen"), action))
	return s.answerAction(w, r, taskID(r), card, done, err)
}

func (s *site) answerAction(w http.ResponseWriter, r *http.Request, id task.ID, card task.Card, done string, err error) error {
	if fault.CodeOf(err) == fault.Conflict {
		return s.whatHappened(r.Context(), id, err)
	} else if err != nil {
		return err
	}
	return s.accepted(w, r, didTo(done, card))
}

// whatHappened answers a click on a card that has since changed.
func (s *site) whatHappened(ctx context.Context, id task.ID, refusal error) error {
	story, err := s.store.Tasks.Details(ctx, id)
	if err != nil {
		return refusal
	}
	words := fmt.Sprintf("nothing was done to “%s”: it is %s", text.Truncate(text.Line(story.Title), 60), story.Status.Phrase())
	for _, e := range slices.Backward(story.Events) {
		if e.RunID == 0 && e.Actor != task.Dispatcher && e.Kind != string(task.EventCommented) {
			words += fmt.Sprintf(" now, and was last %s by %s %s ago", strings.ReplaceAll(e.Kind, "_", " "), e.Actor, text.RoughDuration(max(time.Since(e.CreatedAt), time.Second).Truncate(time.Second)))
			break
		}
	}
	return fault.New(fault.Conflict, "%s", words)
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
	return fmt.Sprintf("%s “%s”.", done, text.Truncate(text.Line(card.Title), 60))
}
