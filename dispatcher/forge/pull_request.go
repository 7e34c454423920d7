package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// State is what has become of a pull request.
type State string

// The states of a pull request.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed" // It was closed without being merged.
)

// PullRequest is what a forge says of a pull request.
type PullRequest struct {
	Number int
	Branch string
	// Base is the branch that it is for, which a person can change on the forge.
	Base string
	// URL is the pull request's page.
	URL   string
	State State
	// MergeCommit is the commit by which it was merged, if it was and the forge says so.
	MergeCommit string

	// etag is the version of the reply that it was read from.
	etag string
}

// pullReply is a pull request in the API.
type pullReply struct {
	Number      int    `json:"number"`
	URL         string `json:"html_url"`
	State       string `json:"state"`
	MergedAt    string `json:"merged_at"` // GitHub's lists lack the key "merged".
	MergeCommit string `json:"merge_commit_sha"`
	Head        side   `json:"head"`
	Base        side   `json:"base"`
}

type side struct {
	Ref   string `json:"ref"`
	Label string `json:"label"`
	Repo  struct {
		ID int64 `json:"id"`
	} `json:"repo"`
}

// branch returns the branch that the pull request is from. Once that has been deleted, Gitea has it only in the label.
func (r pullReply) branch() string {
	if strings.HasPrefix(r.Head.Ref, "refs/pull/") {
		return r.Head.Label
	}
	return r.Head.Ref
}

// joins reports whether the pull request is from one branch into another, and not from a fork.
func (r pullReply) joins(branch, base string) bool {
	return r.branch() == branch && r.Base.Ref == base && r.Head.Repo.ID == r.Base.Repo.ID
}

var (
	commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)
	webPage  = regexp.MustCompile(`^https?://[!-~]+$`)
)

// read keeps only the values that have their proper form, because they go into git's commands and into links.
func (c *Client) read(r pullReply) (PullRequest, error) {
	pull := PullRequest{Number: r.Number, Branch: r.branch(), Base: r.Base.Ref, URL: webPage.FindString(r.URL)}
	switch {
	case r.Number <= 0 || (r.State != "open" && r.State != "closed"):
		return PullRequest{}, c.notAForge()
	case r.State == "open":
		pull.State = Open
	case r.MergedAt == "":
		pull.State = Closed
	default:
		pull.State = Merged
		pull.MergeCommit = commitID.FindString(r.MergeCommit)
	}
	return pull, nil
}

// Refresh reads the pull request that has the number of known, and its page or its branch. If there is none, it
// counts as closed. If known came from Refresh and is unchanged, the call does not count towards GitHub's limit.
func (c *Client) Refresh(ctx context.Context, known PullRequest) (PullRequest, error) {
	gone := PullRequest{Number: known.Number, Branch: known.Branch, State: Closed}
	var reply pullReply
	get := request{method: http.MethodGet, path: fmt.Sprint("/pulls/", known.Number), etag: known.etag}
	header, err := c.call(ctx, get, &reply)
	switch {
	case errors.Is(err, errNotModified):
		return known, nil
	case hasStatus(err, http.StatusNotFound):
		// A token that may not see the pull requests gets the same answer, but gets it for the list too.
		if _, err := c.call(ctx, listRequest(url.Values{"state": {"open"}}, 1, 1), &[]pullReply{}); err != nil {
			return PullRequest{}, err
		}
		return gone, nil
	case err != nil:
		return PullRequest{}, err
	}
	pull, err := c.read(reply)
	if err == nil && pull.URL != known.URL && pull.Branch != known.Branch {
		return gone, nil // The forge's url names another repository by now, in which the number means something else.
	}
	pull.etag = header.Get("ETag")
	return pull, err
}

func hasStatus(err error, status int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == status
}

const (
	// pageSize is the most that Gitea allows by default.
	pageSize = 50
	maxPages = 100
)

// Find returns the open pull request from a branch into a base. If there is none, it returns the latest that was
// closed or merged recently, and failing that one whose number is 0.
func (c *Client) Find(ctx context.Context, branch, base string) (PullRequest, error) {
	var repository struct{ Owner struct{ Login string } }
	// The owner in the forge's url is out of date once the repository has been transferred.
	if _, err := c.call(ctx, request{method: http.MethodGet}, &repository); err != nil {
		return PullRequest{}, err
	}
	if repository.Owner.Login == "" {
		return PullRequest{}, c.notAForge()
	}
	head := repository.Owner.Login + ":" + branch
	pull, err := c.search(ctx, url.Values{"state": {"open"}, "head": {head}}, maxPages, branch, base)
	if pull.Number != 0 || err != nil {
		return pull, err
	}
	// Gitea ignores the filter, so one page keeps the cost from growing with the repository's history.
	return c.search(ctx, url.Values{"state": {"closed"}, "head": {head}}, 1, branch, base)
}

// search returns the first match in the first pages of a list, which starts with the newest pull request.
func (c *Client) search(ctx context.Context, filter url.Values, pages int, branch, base string) (PullRequest, error) {
	for page := 1; page <= pages; page++ {
		var replies []pullReply
		header, err := c.call(ctx, listRequest(filter, page, pageSize), &replies)
		if err != nil {
			return PullRequest{}, err
		}
		for _, reply := range replies {
			if reply.joins(branch, base) {
				return c.read(reply)
			}
		}
		if !strings.Contains(header.Get("Link"), `rel="next"`) {
			break
		}
	}
	return PullRequest{}, nil
}

func listRequest(filter url.Values, page, size int) request {
	// GitHub calls the size per_page, and Gitea calls it limit.
	paging := fmt.Sprintf("page=%d&per_page=%d&limit=%d", page, size, size)
	return request{method: http.MethodGet, path: "/pulls?" + filter.Encode() + "&" + paging}
}

// Create opens a pull request. If one for the same branches is open already, it returns that one.
func (c *Client) Create(ctx context.Context, proposal Proposal) (PullRequest, error) {
	var reply pullReply
	_, err := c.call(ctx, request{method: http.MethodPost, path: "/pulls", body: proposal.body()}, &reply)
	if err == nil {
		return c.read(reply)
	}
	// Gitea answers a duplicate with 409. GitHub answers it with 422, as it does any other invalid request.
	if hasStatus(err, http.StatusConflict) || hasStatus(err, http.StatusUnprocessableEntity) {
		existing, findErr := c.Find(ctx, proposal.Branch, proposal.Base)
		if existing.State == Open || findErr != nil {
			return existing, findErr
		}
	}
	return PullRequest{}, err
}
