package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"andon/internal/limit"
	"andon/internal/wire"
)

// httpClient has a timeout on the response, so that a frozen server cannot hang a call for ever.
var httpClient = newHTTPClient(time.Minute)

// slowClient has none, because the work of a slow request grows with the board, and a person can interrupt it.
var slowClient = newHTTPClient(0)

// newHTTPClient starts from the default transport, which limits the time to connect and to agree on TLS.
func newHTTPClient(responseTimeout time.Duration) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = responseTimeout
	// The server is usually on the same machine, where compressing a response takes longer than sending it.
	transport.DisableCompression = true
	return &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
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
		return nil, limit.Request.ExceededError("the request")
	}
	return data.Bytes(), nil
}

// try sends a request once, and then to the server's new address if it is unreachable and has moved.
func (c *Client) try(ctx context.Context, r Request, id string, body []byte, read func(*http.Response) error) error {
	server, err := c.Find()
	if err != nil {
		return err
	}
	err = send(ctx, server, r, id, body, read)
	if errors.Is(err, ErrUnreachable) && server.MovedTo != "" && server.MovedTo != server.URL {
		return send(ctx, Server{URL: server.MovedTo, Token: server.Token}, r, id, body, read)
	}
	return err
}

func send(
	ctx context.Context, server Server, r Request, id string, body []byte, read func(*http.Response) error,
) error {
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
	client := httpClient
	if r.Slow {
		client = slowClient
	}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, server.URL, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode < 300 {
		return read(response)
	}

	var problem wire.Problem
	err = json.NewDecoder(response.Body).Decode(&problem)
	switch {
	case err == nil && problem.Detail != "":
		return &problem
	case response.StatusCode >= http.StatusBadGateway: // A proxy answered in place of the server.
		return fmt.Errorf("%w at %s: %s", ErrUnreachable, server.URL, response.Status)
	default:
		return fmt.Errorf("%s answered %s, which Andon would not: check the address", server.URL, response.Status)
	}
}

// readAll treats a response that is cut short as an unreachable server, so that the call is retried.
func readAll(response *http.Response) ([]byte, error) {
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return data, nil
}
