package web

import (
	"net/http"
	"net/url"
	"strconv"
)

const (
	rowsPerPage = 50
	mostRows    = 5000 // of a list that grows in place
)

// depthIn reads how many rows a list that grows in place is to show.
func depthIn(r *http.Request, parameter string) int {
	depth, _ := strconv.Atoi(r.Form.Get(parameter))
	return min(max(depth, rowsPerPage), mostRows)
}

// deeperURL links to the same page with more rows in that list.
func deeperURL(r *http.Request, parameter string, shown int) string {
	return withQuery(r, parameter, strconv.Itoa(shown+rowsPerPage))
}

// firstPage takes a list that was fetched with one row to spare, and links to the rest if there is any.
func firstPage[T any](r *http.Request, rows []T, parameter string, key func(T) int64) (page []T, restURL string) {
	if len(rows) <= rowsPerPage {
		return rows, ""
	}
	return rows[:rowsPerPage], withQuery(r, parameter, strconv.FormatInt(key(rows[rowsPerPage-1]), 10))
}

// withQuery returns the page's own address with one parameter set, or with a blank value dropped.
func withQuery(r *http.Request, name, value string) string {
	query := r.URL.Query()
	if query.Set(name, value); value == "" {
		query.Del(name)
	}
	return (&url.URL{Path: r.URL.Path, RawQuery: query.Encode()}).String()
}
