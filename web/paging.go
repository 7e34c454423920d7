package web

import (
	"net/http"
	"net/url"
	"strconv"
)

// Lists are paged in two ways. Most link to their next page, with [cutPage].
// The board's columns and the Attention page instead grow in place, with [rowLimit] and [showMoreURL].
const (
	rowsPerPage = 50
	// fetchLimit is one more than a page holds. If the extra row exists, another page follows.
	fetchLimit = rowsPerPage + 1
	// maxRows is the most that a list can grow to.
	maxRows = 5000
)

// cutPage takes rows that were fetched with [fetchLimit], and returns one page of them. If more follow, it also
// returns the URL of the next page, in which param is the key of this page's last row.
func cutPage[T any](r *http.Request, rows []T, param string, key func(T) int64) (page []T, nextURL string) {
	if len(rows) <= rowsPerPage {
		return rows, ""
	}
	lastKey := key(rows[rowsPerPage-1])
	return rows[:rowsPerPage], urlWithParam(r, param, strconv.FormatInt(lastKey, 10))
}

// cutPageAt is like [cutPage], for a list that has been read whole. Its parameter is an offset into the list.
func cutPageAt[T any](r *http.Request, list []T, param string, offset int64) (page []T, nextURL string) {
	offset = min(max(offset, 0), int64(len(list)))
	return cutPage(r, list[offset:], param, func(T) int64 { return offset + rowsPerPage })
}

// rowLimit reads from a query parameter how many rows of a growing list to show.
func rowLimit(r *http.Request, param string) int {
	requested, _ := strconv.Atoi(r.Form.Get(param)) // Anything that is not a number gives one page.
	return min(max(requested, rowsPerPage), maxRows)
}

// showMoreURL returns the URL of the current page with more rows in a growing list, or "" if it cannot grow.
func showMoreURL(r *http.Request, param string, shown int) string {
	if shown >= maxRows {
		return ""
	}
	return urlWithParam(r, param, strconv.Itoa(shown+rowsPerPage))
}

// urlWithParam returns the URL of the current page with one query parameter set. An empty value removes it.
func urlWithParam(r *http.Request, name, value string) string {
	return urlWithQuery(r, func(query url.Values) {
		if value == "" {
			query.Del(name)
		} else {
			query.Set(name, value)
		}
	})
}

// urlWithQuery returns the URL of the current page with its query changed.
func urlWithQuery(r *http.Request, edit func(url.Values)) string {
	query := r.URL.Query()
	edit(query)
	u := url.URL{Path: r.URL.Path, RawQuery: query.Encode()}
	return u.String()
}
