package forge

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"andon/internal/secret"
	"andon/internal/task"
	"andon/internal/text"
)

// Error is a failed call of a forge. Its message says what to fix, and never holds the token.
type Error struct {
	// Kind is [task.ForgeRefuses] or [task.ForgeIsDown].
	Kind    task.TroubleKind
	Message string
	// RetryAt is when the forge has asked to be called again, or zero if it did not say.
	RetryAt time.Time
	// Status is the HTTP status of the reply, or 0 if there was none.
	Status int
}

func (e *Error) Error() string {
	return e.Message
}

// Trouble returns the error as the trouble of a base.
func (e *Error) Trouble(repository, branch string) task.BaseTrouble {
	return task.BaseTrouble{
		Kind: e.Kind, Repository: repository, Branch: branch, Evidence: e.Message, RetryAt: e.RetryAt,
	}
}

func (c *Client) refusal(format string, args ...any) *Error {
	return &Error{Kind: task.ForgeRefuses, Message: c.mask(fmt.Sprintf(format, args...))}
}

func (c *Client) outage(format string, args ...any) *Error {
	return &Error{Kind: task.ForgeIsDown, Message: c.mask(fmt.Sprintf(format, args...))}
}

func (c *Client) notAForge() *Error {
	return c.refusal("%s does not answer as the API of GitHub, Gitea or Forgejo does: correct the forge's url",
		c.forge.URL)
}

func (c *Client) mask(s string) string {
	return secret.NewSet(c.token).Mask(s)
}

// explainFailure explains a request that got no whole reply.
func (c *Client) explainFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return c.refusal("the certificate of %s is not trusted (%v): correct the forge's url, "+
			"or set GIT_SSL_CAINFO in the profile's env", c.forge.URL, err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return c.refusal("%s does not speak HTTPS: correct the forge's url", c.forge.URL)
	}
	return c.outage("%s does not answer: %s", c.forge.URL, c.quote(err.Error()))
}

// explainStatus explains a reply that is no success.
func (c *Client) explainStatus(response *http.Response, body []byte) *Error {
	status := response.StatusCode
	answer := fmt.Sprint("HTTP ", status)
	if reason := c.quote(reasonIn(body)); reason != "" {
		answer += ", " + reason
	}

	var failure *Error
	switch {
	case isRateLimit(response, answer):
		failure = c.outage("%s limits the rate of calls (%s)", c.forge.URL, answer)
		failure.RetryAt = cmp.Or(retryTime(response.Header), time.Now().Add(rateLimitWait))
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		failure = c.outage("%s is failing (%s)", c.forge.URL, answer)
		failure.RetryAt = retryTime(response.Header)
	case status == http.StatusUnauthorized:
		failure = c.refusal("%s refuses the token (%s): put a valid one in %s, which token_env names, "+
			"and restart the server", c.forge.URL, answer, c.forge.TokenEnv)
	case status == http.StatusForbidden:
		failure = c.refusal("%s forbids the call (%s): the token in %s, which token_env names, "+
			"must be allowed to write code and pull requests there", c.forge.URL, answer, c.forge.TokenEnv)
	case status == http.StatusNotFound:
		failure = c.refusal("%s was not found (%s): check the forge's url, that the token in %s may see that "+
			"repository's pull requests, and that the remote %s is the same repository",
			c.forge.URL, answer, c.forge.TokenEnv, c.forge.Remote)
	case status < http.StatusBadRequest:
		failure = c.refusal("%s has moved to %s: correct the forge's url",
			c.forge.URL, c.quote(response.Header.Get("Location")))
	default:
		failure = c.refusal("%s refuses the call (%s): check that the remote %s is that repository",
			c.forge.URL, answer, c.forge.Remote)
	}
	failure.Status = status
	return failure
}

const maxQuotedLength = 300

// quote makes a forge's words fit to be shown. It masks them first, because shortening could cut the token in two.
func (c *Client) quote(s string) string {
	return text.Truncate(c.mask(text.SingleLine(s)), maxQuotedLength)
}

// reasonIn returns the explanation in the body of an error, or "".
func reasonIn(body []byte) string {
	var reply struct {
		Message string
		Errors  []struct{ Message, Field, Code string }
	}
	_ = json.Unmarshal(body, &reply) // Gitea's errors are strings, and a proxy sends no JSON at all.
	reason := reply.Message
	for _, detail := range reply.Errors {
		if detail.Message != "" {
			reason += ": " + detail.Message
		} else if detail.Field != "" {
			reason += ": " + detail.Field + " is " + detail.Code
		}
	}
	return reason
}

// isRateLimit tells GitHub's rate limits from its other uses of 403. A secondary limit may come with neither header.
func isRateLimit(response *http.Response, answer string) bool {
	if response.StatusCode != http.StatusForbidden {
		return response.StatusCode == http.StatusTooManyRequests
	}
	header := response.Header
	return header.Get("Retry-After") != "" || isQuotaSpent(header) || strings.Contains(answer, "rate limit")
}

func isQuotaSpent(header http.Header) bool {
	return header.Get("X-RateLimit-Remaining") == "0"
}

const (
	// rateLimitWait is what GitHub asks for when its headers give no time.
	rateLimitWait = time.Minute
	// maxWait is the length of GitHub's window. It keeps a wrong clock or header from stopping a base for days.
	maxWait = time.Hour
)

// retryTime returns when a reply asks to be called again, or zero if it does not say or that time has passed.
func retryTime(header http.Header) time.Time {
	var wait time.Duration
	retryAfter := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		wait = time.Until(date)
	} else if isQuotaSpent(header) {
		reset, _ := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
		wait = time.Until(time.Unix(reset, 0))
	}
	if wait <= 0 {
		return time.Time{}
	}
	return time.Now().Add(min(wait, maxWait))
}
