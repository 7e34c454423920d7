// Package forge opens and reads pull requests on GitHub, Gitea and Forgejo. It uses only the requests that all three
// understand, so it need not know which one it is talking to.
package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"andon/internal/task"
)

const (
	// apiVersion is a version of GitHub's API that still says by which commit a pull request was merged.
	apiVersion     = "2022-11-28"
	requestTimeout = time.Minute
	// maxReplyBytes allows for a full page of pull requests with the longest descriptions.
	maxReplyBytes = 32 << 20
)

// Client calls the API of one repository. Unless its context has ended, each error of its methods is an [*Error].
type Client struct {
	forge task.Forge
	token string
	http  *http.Client
}

// New returns a client, or an [*Error] if the token cannot be right. The NAME=value pairs in env may name a proxy and
// a file of certificates, as they do for git. Close the client after use.
func New(forge task.Forge, token string, env []string) (*Client, error) {
	// A token that was read from a file often ends with a line break.
	c := &Client{forge: forge, token: strings.TrimSpace(token)}
	switch {
	case forge.URL == "":
		return nil, c.refusal("the profile names no forge: add forge: {url, token_env} to it")
	case c.token == "":
		return nil, c.refusal("the server has no variable %s, which token_env names: "+
			"put a token in it, and restart the server", forge.TokenEnv)
	case strings.ContainsFunc(c.token, func(r rune) bool { return r == ' ' || unicode.IsControl(r) }):
		return nil, c.refusal("%s, which token_env names, must hold the token alone, with no space or line break",
			forge.TokenEnv)
	}
	transport, err := newTransport(env)
	if err != nil {
		return nil, c.refusal("%v", err)
	}
	c.http = &http.Client{Transport: transport, CheckRedirect: checkRedirect, Timeout: requestTimeout}
	return c, nil
}

// Close closes the connections that the client has kept open.
func (c *Client) Close() {
	c.http.CloseIdleConnections()
}

// GitOrigin returns the scheme and host at which a forge serves git. Git may send the token there, and nowhere else.
func GitOrigin(forge task.Forge) string {
	api, err := url.Parse(forge.URL)
	if err != nil {
		return ""
	}
	host := strings.ToLower(api.Host)
	if host == "api.github.com" || strings.HasSuffix(host, ".ghe.com") {
		host = strings.TrimPrefix(host, "api.")
	}
	return api.Scheme + "://" + host
}

// request is one call of the API.
type request struct {
	method string
	// path follows the repository's address.
	path string
	// body is sent as JSON, unless it is nil.
	body any
	// etag makes the request conditional.
	etag string
}

var errNotModified = errors.New("not modified")

// call sends a request, decodes the reply into result, and returns the reply's header.
func (c *Client) call(ctx context.Context, r request, result any) (http.Header, error) {
	req, err := c.newRequest(ctx, r)
	if err != nil {
		return nil, c.refusal("the forge's url cannot be used: %v", err)
	}
	response, err := c.http.Do(req)
	if err != nil {
		return nil, c.explainFailure(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	switch {
	case err != nil:
		return nil, c.explainFailure(ctx, err)
	case response.StatusCode == http.StatusNotModified && r.etag != "":
		return nil, errNotModified
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, c.explainStatus(response, body)
	case json.Unmarshal(body, result) != nil:
		return nil, c.notAForge()
	}
	return response.Header, nil
}

func (c *Client) newRequest(ctx context.Context, r request) (*http.Request, error) {
	var body []byte
	if r.body != nil {
		var err error
		if body, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.method, c.forge.URL+r.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/vnd.github+json")
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("User-Agent", "Andon")
	req.Header.Set("X-GitHub-Api-Version", apiVersion)
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if r.etag != "" {
		req.Header.Set("If-None-Match", r.etag)
	}
	return req, nil
}
