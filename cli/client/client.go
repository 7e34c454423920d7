// Package client calls the API. It retries while the server is unreachable, and gives each request an id so that
// the server never applies it twice.
package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"time"

	"andon/internal/wait"
	"andon/internal/wire"
)

// Forever is the RetryFor of a worker, which must not lose its result however long the server is down.
const Forever = time.Duration(math.MaxInt64)

// Client calls one server.
type Client struct {
	// Find is called before each attempt, because a restarted server may have another address.
	Find func() (Server, error)
	// RetryFor is how long a call is retried while the server is unreachable or answers 503.
	RetryFor time.Duration
}

// ErrUnreachable marks a call that found no server.
var ErrUnreachable = errors.New("cannot reach the Andon server")

// Request is one call.
type Request struct {
	Method string
	Path   string // Path is relative to the API's prefix, and includes the query.
	Body   any    // Body is sent as JSON, unless it is nil or an [Upload].
	Slow   bool   // Slow removes the timeout on the response.
}

// Upload is a body that is already encoded.
type Upload struct {
	MediaType string
	Data      []byte
}

// Get calls an endpoint that reads.
func Get[T any](ctx context.Context, c *Client, path string) (T, error) {
	result, _, err := Do[T](ctx, c, Request{Method: http.MethodGet, Path: path})
	return result, err
}

// Post calls an endpoint that acts.
func Post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	result, _, err := Do[T](ctx, c, Request{Method: http.MethodPost, Path: path, Body: body})
	return result, err
}

// PostSlow calls an endpoint that may take long, such as a backup, with no timeout on the response.
func PostSlow[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	result, _, err := Do[T](ctx, c, Request{Method: http.MethodPost, Path: path, Body: body, Slow: true})
	return result, err
}

// Do sends a request, and returns the decoded response with its HTTP status.
func Do[T any](ctx context.Context, c *Client, r Request) (T, int, error) {
	var result T
	var status int
	err := c.call(ctx, r, func(response *http.Response) error {
		status = response.StatusCode
		data, err := readAll(response)
		if err != nil || status == http.StatusNoContent {
			return err
		}
		return json.Unmarshal(data, &result)
	})
	return result, status, err
}

// call retries a request until read has accepted a response, the server has refused it, or RetryFor has passed.
func (c *Client) call(ctx context.Context, r Request, read func(*http.Response) error) error {
	body, err := encode(r.Body)
	if err != nil {
		return err
	}
	id := rand.Text()
	pause := 20 * time.Millisecond
	started := time.Now()
	for {
		err := c.try(ctx, r, id, body, read)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !IsTransient(err) || time.Since(started) >= c.RetryFor {
			return err
		}
		if err := wait.Sleep(ctx, pause); err != nil {
			return err
		}
		pause = min(2*pause, 500*time.Millisecond)
	}
}

// IsTransient reports whether an error may go away by itself.
func IsTransient(err error) bool {
	problem, refused := errors.AsType[*wire.Problem](err)
	return errors.Is(err, ErrUnreachable) || (refused && problem.Status == http.StatusServiceUnavailable)
}
