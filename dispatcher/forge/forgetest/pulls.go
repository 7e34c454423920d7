package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func (p Pull) state() string {
	if p.Closed || p.MergeCommit != "" {
		return "closed"
	}
	return "open"
}

func (p Pull) label() string {
	if p.FromFork {
		return "stranger:" + p.Head
	}
	return "acme:" + p.Head
}

func (g *GitHub) describe(r *http.Request, number int) object {
	p := g.pulls[number-1]
	headRepository := 1
	if p.FromFork {
		headRepository = 2
	}
	reply := object{
		"number":    number,
		"html_url":  fmt.Sprint(g.URL, "/acme/shop/pull/", number),
		"state":     p.state(),
		"merged_at": nil,
		"head":      object{"ref": p.Head, "label": p.label(), "repo": object{"id": headRepository}},
		"base":      object{"ref": p.Base, "repo": object{"id": 1}},
	}
	if p.MergeCommit != "" {
		reply["merged_at"] = "2026-01-26T19:01:12Z"
	}
	// Later versions lack this key. Before a merge it names a trial merge, which is in no branch.
	if r.Header.Get("X-GitHub-Api-Version") == "2022-11-28" {
		reply["merge_commit_sha"] = cmp.Or(p.MergeCommit, strings.Repeat("7", 40))
	}
	return reply
}

func (g *GitHub) get(r *http.Request, _ http.Header) (int, any) {
	number, _ := strconv.Atoi(r.PathValue("number"))
	if number < 1 || number > len(g.pulls) {
		return http.StatusNotFound, object{"message": "Not Found"}
	}
	return http.StatusOK, g.describe(r, number)
}

func (g *GitHub) list(r *http.Request, header http.Header) (int, any) {
	query := r.URL.Query()
	matches := []object{}
	for i, p := range slices.Backward(g.pulls) {
		// GitHub ignores a filter that names no owner.
		head := query.Get("head")
		if p.state() == cmp.Or(query.Get("state"), "open") && (head == p.label() || !strings.Contains(head, ":")) {
			matches = append(matches, g.describe(r, i+1))
		}
	}
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	if page*size < len(matches) {
		header.Set("Link", fmt.Sprintf(`<%s%s?page=%d>; rel="next"`, g.URL, r.URL.Path, page+1))
	}
	return http.StatusOK, matches[min((page-1)*size, len(matches)):min(page*size, len(matches))]
}

func (g *GitHub) create(r *http.Request, _ http.Header) (int, any) {
	invalid := func(detail object) (int, any) {
		return http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{detail}}
	}
	var p Pull
	if err := json.NewDecoder(r.Body).Decode(&p); err != nil {
		return http.StatusBadRequest, object{"message": "Problems parsing JSON"}
	}
	if p.Head == "" {
		return invalid(object{"resource": "PullRequest", "field": "head", "code": "invalid"})
	}
	for _, other := range g.pulls {
		if other.state() == "open" && other.label() == p.label() && other.Base == p.Base {
			return invalid(object{"code": "custom", "message": "A pull request already exists for " + p.label() + "."})
		}
	}
	g.pulls = append(g.pulls, p)
	return http.StatusCreated, g.describe(r, len(g.pulls))
}
