package web

import (
	"net/http"
	"slices"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/templates"
	"andon/web/redact"
)

// taskPage shows a card with its history, the log of its latest run, and its latest diff.
func (s *server) taskPage(w http.ResponseWriter, r *http.Request) error {
	details, err := s.store.Tasks.Details(r.Context(), taskIDParam(r))
	if err != nil {
		return err
	}
	view := templates.CardView{CardDetails: details, Profile: s.store.Policy().ProfileOf(details.Task)}
	if len(details.Runs) > 0 {
		view.Log, err = s.logView(details.Runs[len(details.Runs)-1])
		if err != nil {
			return err
		}
	}
	view.Drafts, err = s.store.Drafts.List(r.Context(), details.ID, actorOf(r))
	if err != nil {
		return err
	}
	if details.Status == task.Review {
		view.Merge = s.previewMerge(r, details.Card)
		view.Queue, err = s.store.Tasks.ReviewQueue(r.Context(), details.Task)
		if err != nil {
			return err
		}
	}
	if details.Status == task.Review || details.Allows(task.VerbLand) {
		view.Unlanded, err = s.store.Tasks.LandsFirst(r.Context(), details.Task, templates.MaxUnlanded+1)
		if err != nil {
			return err
		}
	}
	view.Diff = s.cardDiff(r, view)
	view.Event = redact.TriggerEvent(r.Context(), details.Event)
	if err := s.loadSteps(r, &view); err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Task(frame, view))
}

// cardDiff starts with what has changed since the last review only for the person who gave that review,
// because anyone else would approve work that they have not seen.
func (s *server) cardDiff(r *http.Request, card templates.CardView) templates.DiffView {
	run, _ := card.LastChanges() // If no run has changes, the zero run gives an empty diff.
	// Once a person has decided on this run's work, its second diff starts at the review before that one.
	seen := card.Review.Seen
	hasSince := s.hasPatch(run, templates.SinceReview) && seen != "" && seen != run.Changes.Commit
	isMine := hasSince && lastReviewer(card) == actorOf(r)

	scope := templates.AllChanges
	asked := templates.DiffScope(r.Form.Get(templates.ScopeParam))
	startsSince := asked == "" && isMine && card.Status == task.Review
	if startsSince || (hasSince && asked == templates.SinceReview) {
		scope = templates.SinceReview
	}
	view := s.diffView(r, run, templates.LineComments(card.CardDetails, card.Drafts), scope)
	view.CanComment = mayRequestChanges(r, card.Task)
	view.Unchanged = seen != "" && s.patchOf(run, templates.SinceReview).IsEmpty()
	switch {
	case isMine:
		view.SinceLabel = "Since your last review"
	case hasSince:
		view.SinceLabel = "Since the last review"
	}
	return view
}

// lastReviewer returns the person who last approved a card's work or sent it back, or "" if that is not known.
func lastReviewer(card templates.CardView) string {
	for _, e := range slices.Backward(card.Events) {
		if e.Stream != stream.Board || e.RunID != 0 {
			continue
		}
		switch task.EventKind(e.Kind) {
		case task.EventApproved, task.EventChangesRequested:
			return e.Actor
		case task.EventLandRequested:
			return "" // Its actor may only have approved a child of the card.
		}
	}
	return ""
}

// previewMerge never fails the page, because a person can review a card without knowing whether it merges.
func (s *server) previewMerge(r *http.Request, card task.Card) templates.MergePreview {
	if card.Changes == nil || card.Changes.FromFirstRelease() || card.Changes.Files == 0 {
		return templates.MergePreview{}
	}
	conflicts, err := s.host.MergePreview(r.Context(), card)
	if err != nil {
		return templates.MergePreview{Problem: err.Error()}
	}
	return templates.MergePreview{Checked: true, Conflicts: conflicts}
}
