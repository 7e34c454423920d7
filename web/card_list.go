package web

import (
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"andon/internal/input"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

// cardListPage shows one page of one of a card's lists.
func (s *server) cardListPage(w http.ResponseWriter, r *http.Request) error {
	cursor, err := parseField(r.Form, "cursor", input.WholeNumber[int64])
	if err != nil {
		return err
	}
	list := templates.CardList(chi.URLParam(r, "list"))
	card, nextURL, err := s.readCardList(r, list, cursor)
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.CardListPage(frame, card, list, nextURL))
}

// readCardList returns a card with nothing but one page of one list, and the URL of the next page.
func (s *server) readCardList(
	r *http.Request, list templates.CardList, cursor int64,
) (page store.CardDetails, nextURL string, err error) {
	ctx, id := r.Context(), taskIDParam(r)
	if list == templates.ParentList || list == templates.ChildList {
		return s.readCardLinks(r, list, cursor)
	}
	page.Card, err = s.store.Tasks.Get(ctx, id)
	if err != nil {
		return store.CardDetails{}, "", err
	}
	switch list {
	case templates.AttemptList:
		var runs []store.RunWithCard
		runs, err = s.store.Runs.List(ctx, store.RunFilter{TaskID: id}, task.RunID(cursor), fetchLimit)
		runs, nextURL = cutPage(r, runs, "cursor", func(run store.RunWithCard) int64 { return int64(run.ID) })
		for _, run := range slices.Backward(runs) {
			page.Runs = append(page.Runs, run.Run)
		}
	case templates.CommentList:
		page.Comments, err = s.store.Tasks.Comments(ctx, id, cursor, fetchLimit)
		page.Comments, nextURL = cutPage(r, page.Comments, "cursor", func(c task.Comment) int64 { return c.ID })
	case templates.EventList:
		page.Events, err = s.store.Events.List(ctx, store.EventFilter{TaskID: id}, cursor, fetchLimit)
		page.Events, nextURL = cutPage(r, redact.Events(ctx, page.Events), "cursor",
			func(e stream.Event) int64 { return e.ID })
	case templates.AttachmentList:
		page.Attachments, err = s.store.Attachments.List(ctx, id, cursor, fetchLimit)
		page.Attachments, nextURL = cutPage(r, page.Attachments, "cursor",
			func(a task.Attachment) int64 { return a.ID })
	}
	return page, nextURL, err
}

// readCardLinks is [server.readCardList] for parents and children, which the store only returns all at once.
func (s *server) readCardLinks(
	r *http.Request, list templates.CardList, cursor int64,
) (page store.CardDetails, nextURL string, err error) {
	details, err := s.store.Tasks.Details(r.Context(), taskIDParam(r))
	if err != nil {
		return store.CardDetails{}, "", err
	}
	page.Card = details.Card
	if list == templates.ParentList {
		page.Parents, nextURL = cutPageAt(r, details.Parents, "cursor", cursor)
	} else {
		page.Children, nextURL = cutPageAt(r, details.Children, "cursor", cursor)
	}
	return page, nextURL, nil
}
