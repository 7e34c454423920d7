// Package client calls the API. It waits for a server that is away, and never does anything twice.
package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"andon/internal/limit"
	"andon/internal/wire"
)

// Forever is the patience of a worker, whose result is worth more than any wait.
const Forever = time.Duration(1<<63 - 1)

// Client calls one server.
type Client struct {
	// Find is asked before each try, as a server that comes back may have moved.
	Find func() (Server, error)
	// Patience is how long a call goes on trying while the server is away or answers 503.
	Patience time.Duration
}

// ErrAway marks a call that found no server.
var ErrAway = errors.New("cannot reach the Andon server")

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

// Do makes a call, and returns its decoded answer with its HTTP status.
func Do[T any](ctx context.Context, c *Client, r Request) (result T, status int, err error) {
	err = c.call(ctx, r, func(response *http.Response) error {
		status = response.StatusCode
		data, err := io.ReadAll(response.Body)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrAway, err)
		}
		if status == http.StatusNoContent {
			return nil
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
		if !Passing(err) || time.Since(started) >= c.Patience {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// Passing reports whether an error may go away by itself.
func Passing(err error) bool {
	problem, refused := errors.AsType[*wire.Problem](err)
	return errors.Is(err, ErrAway) || (refused && problem.Status == http.StatusServiceUnavailable)
}

func encode(body any) ([]byte, error) {
	if body == nil {
		return nil, nil
	}
	if upload, ok := body.(Upload); ok {
		return upload.Data, nil
	}
	var data bytes.Buffer
	if err := wire.NewEncoder(&data).Encode(body); err != nil {
		return nil, err
	}
	if data.Len() > int(limit.Request) {
		return nil, limit.Request.Exceeded("the request")
	}
	return data.Bytes(), nil
}

// A server that is frozen, or a network that drops everything, must not hang a call for good.
var httpClient = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: time.Minute},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (c *Client) try(ctx context.Context, r Request, id string, body []byte, read func(*http.Response) error) error {
	server, err := c.Find()
	if err != nil {
		return err
	}
	err = send(ctx, server, r, id, body, read)
	if errors.Is(err, ErrAway) && server.MovedTo != "" && server.MovedTo != server.URL {
		return send(ctx, Server{URL: server.MovedTo, Token: server.Token}, r, id, body, read)
	}
	return err
}

func send(ctx context.Context, server Server, r Request, id string, body []byte, read func(*http.Response) error) error {
	request, err := http.NewRequestWithContext(ctx, r.Method, server.URL+wire.Prefix+r.Path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+server.Token)
	request.Header.Set("Content-Type", "application/json")
	if upload, ok := r.Body.(Upload); ok {
		request.Header.Set("Content-Type", upload.MediaType)
	}
	request.Header.Set(wire.RequestIDHeader, id)
	response, err := r.carrier().Do(request)
	if err != nil {
		return fmt.Errorf("%w at %s: %w", ErrAway, server.URL, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode < 300 {
		return read(response)
	}

	var problem wire.Problem
	switch {
	case json.NewDecoder(response.Body).Decode(&problem) == nil && problem.Detail != "":
		return &problem
	case response.StatusCode >= http.StatusBadGateway: // from a proxy
		return fmt.Errorf("%w at %s: %s", ErrAway, server.URL, response.Status)
	default:
		return fmt.Errorf("%s answered %s, which Andon would not: check the address", server.URL, response.Status)
	}
}
