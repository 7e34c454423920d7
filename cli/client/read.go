package client

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

// List fetches every page of a list.
func List[T any](ctx context.Context, c *Client, path string, query url.Values) ([]T, error) {
	query = withParameter(query, "limit", strconv.Itoa(limit.MaxPageSize))
	items := []T{}
	for {
		page, err := Get[wire.Page[T]](ctx, c, path+"?"+query.Encode())
		if err != nil {
			return items, err
		}
		items = append(items, page.Items...)
		if page.NextCursor == nil {
			return items, nil
		}
		query.Set("cursor", *page.NextCursor)
	}
}

// withParameter returns a copy of the query with one more parameter, and without the empty ones.
func withParameter(query url.Values, name, value string) url.Values {
	out := url.Values{}
	maps.Copy(out, query)
	out.Set(name, value)
	maps.DeleteFunc(out, func(name string, _ []string) bool { return out.Get(name) == "" })
	return out
}

// LogPart is a run's output from some offset on.
type LogPart struct {
	Text string
	Next int64 // Next is the offset of the next read.
	Open bool  // Open is set while the run may still print more.
}

// Log reads a run's log.
func (c *Client) Log(ctx context.Context, id task.RunID, offset int64) (LogPart, error) {
	return c.readLog(ctx, fmt.Sprintf("/runs/%d/log?offset=%d", id, offset))
}

// LogTail reads at most the last n bytes of a run's log, or all of it if n is zero.
func (c *Client) LogTail(ctx context.Context, id task.RunID, n int64) (LogPart, error) {
	return c.readLog(ctx, fmt.Sprintf("/runs/%d/log?tail=%d", id, n))
}

func (c *Client) readLog(ctx context.Context, path string) (LogPart, error) {
	var part LogPart
	r := Request{Method: http.MethodGet, Path: path}
	err := c.call(ctx, r, func(response *http.Response) error {
		data, err := readAll(response)
		if err != nil {
			return err
		}
		part = LogPart{Text: string(data), Open: response.Header.Get(wire.RunOpenHeader) == "true"}
		part.Next, err = strconv.ParseInt(response.Header.Get(wire.LogOffsetHeader), 10, 64)
		return err
	})
	return part, err
}

// Download reads a response that is not JSON.
func (c *Client) Download(ctx context.Context, path string) ([]byte, error) {
	var data []byte
	err := c.call(ctx, Request{Method: http.MethodGet, Path: path}, func(response *http.Response) (err error) {
		data, err = readAll(response)
		return err
	})
	return data, err
}
