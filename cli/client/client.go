// Package client calls the API. It waits for a server that is away, and never does anything twice.
package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"andon/internal/wait"
	"andon/internal/wire"
)

// Forever is the patience of a worker, whose result is worth more than any wait.
const Forever = time.Duration(1<<63 - 1)

// Client calls one server.
type Client struct {
	// Find is asked before each try, as a server that comes back may have moved.
	Find func() (Server, error)
	// RetryFor is how long a call goes on trying while the server is away or answers 503.
	RetryFor time.Duration
}

// ErrUnreachable marks a call that found no server.
var ErrUnreachable = errors.New("cannot reach the Andon server")

// Request is one call.
type Request struct {
	Method string
	Path   string // under the API's prefix, with its query
	Body   any    // sent as JSON, unless it is nil or an [Upload]
	Slow   bool   // its answer may take any time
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

// PostSlow calls an endpoint whose work grows with the board.
func PostSlow[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	result, _, err := Do[T](ctx, c, Request{Method: http.MethodPost, Path: path, Body: body, Slow: true})
	return result, err
}

// Do makes a call, and returns its decoded answer with its HTTP status.
func Do[T any](ctx context.Context, c *Client, r Request) (result T, status int, err error) {
	err = c.call(ctx, r, func(response *http.Response) error {
		status = response.StatusCode
		data, err := readAll(response)
		if err != nil || status == http.StatusNoContent {
			return err
		}
		return json.Unmarshal(data, &result)
	})
	return result, status, err
}

// call tries a request until read has taken an answer, the server has refused it, or patience runs out.
func (c *Client) call(ctx context.Context, r Request, read func(*http.Response) error) error {
	body, err := encode(r.Body)
	if err != nil {
		return err
	}
	id := rand.Text()
	pause := 20 * time.Millisecond
	for started := time.Now(); ; pause = min(2*pause, 500*time.Millisecond) {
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
	}
}

// IsTransient reports whether an error may go away by itself.
func IsTransient(err error) bool {
	problem, refused := errors.AsType[*wire.Problem](err)
	return errors.Is(err, ErrUnreachable) || (refused && problem.Status == http.StatusServiceUnavailable)
}
