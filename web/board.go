package web

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"andon/internal/access"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

// boardPage shows a column of cards for each status. The query can set a column's length, as in ?done=100,
// and which column a phone shows, as in ?column=done.
func (s *server) boardPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	filter := store.TaskFilter{
		Search:   strings.TrimSpace(r.Form.Get("search")),
		Assignee: r.Form.Get("assignee"),
		Tenant:   r.Form.Get("tenant"),
		PartOf:   task.ParseID(r.Form.Get("part_of")),
		Schedule: r.Form.Get("schedule"),
		Cause:    task.ParseCause(r.Form.Get("cause")),
		Archived: r.Form.Has(string(task.Archived)),
	}
	if filter.Assignee == templates.NoAssignee {
		filter.Assignee, filter.Unassigned = "", true
	}
	if err := limit.CheckLine("search", filter.Search); err != nil {
		return err
	}
	columnLimit := func(status task.Status) int { return rowLimit(r, string(status)) }
	board, err := s.store.Tasks.Board(ctx, filter, columnLimit)
	if err != nil {
		return err
	}
	var whole task.Card
	if filter.PartOf != "" {
		whole, err = s.store.Tasks.Get(ctx, filter.PartOf)
		if err != nil {
			return err
		}
	}

	board.Assignees = templates.EnsureOption(board.Assignees, filter.Assignee)
	board.Tenants = templates.EnsureOption(board.Tenants, filter.Tenant)
	// A browser cannot send such a tenant back from a <select> unchanged, so it is not offered as a filter.
	board.Tenants = slices.DeleteFunc(board.Tenants, hasControlCharacter)

	attention, err := s.store.Attention(ctx, store.AttentionLimits{Items: 1})
	if err != nil {
		return err
	}
	guide, err := s.guideFor(r, filter)
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	view := templates.BoardView{
		Board:       board,
		Filter:      filter,
		URL:         r.URL.RequestURI(),
		AskedColumn: task.Status(r.Form.Get(templates.ColumnParam)),
		Whole:       whole,
		Guide:       guide,
		OtherHome:   s.otherHome(),
		Profiles:    s.store.Policy().ProfileNames(),
		Attention:   redact.Items(ctx, attention),
		ShowMoreURL: func(status task.Status, shown int) string { return showMoreURL(r, string(status), shown) },
	}
	return render(w, r, http.StatusOK, templates.Board(frame, view))
}

// guideFor returns the guide for newcomers, or a closed one if the user cannot take its steps, or filters the board.
func (s *server) guideFor(r *http.Request, filter store.TaskFilter) (store.Guide, error) {
	if !access.May(r.Context(), access.Operate) || filter.Narrows() {
		return store.Guide{}, nil
	}
	return s.store.Guide(r.Context())
}

// otherHome returns the data folder, or "" if it is the default one.
func (s *server) otherHome() string {
	if s.home.IsDefault() {
		return ""
	}
	return string(s.home)
}

func (s *server) dismissGuide(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.CloseGuide(r.Context()); err != nil {
		return err
	}
	return s.confirm(w, r, "The guide is dismissed.")
}

func hasControlCharacter(s string) bool {
	return strings.ContainsFunc(s, unicode.IsControl)
}
