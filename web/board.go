package web

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"andon/internal/task"
	"andon/store"
	"andon/templates"
)

const (
	columnStep  = 50
	deepestShow = 5000
)

// board takes the depth of each column from the query, as in ?done=100.
func (s *site) board(w http.ResponseWriter, r *http.Request) error {
	columns, err := s.store.Tasks.Board(r.Context(), func(status task.Status) int {
		depth, _ := strconv.Atoi(r.Form.Get(string(status)))
		return min(max(depth, columnStep), deepestShow)
	})
	if err != nil {
		return err
	}
	view := templates.BoardView{Columns: columns, MoreURL: func(c store.Column) string {
		return withQuery(r, string(c.Status), strconv.Itoa(len(c.Cards)+columnStep))
	}}
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Board(f, view) })
}
