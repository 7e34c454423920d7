package client

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

// List fetches every page of a list.
func List[T any](ctx context.Context, c *Client, path string, query url.Values) ([]T, error) {
	query = with(query, "limit", strconv.Itoa(limit.Page))
	items := []T{}
	for {
		page, err := Get[wire.Page[T]](ctx, c, path+"?"+query.Encode())
		if items = append(items, page.Items...); err != nil || page.NextCursor == nil {
			return items, err
		}
		query.Set("cursor", *page.NextCursor)
	}
}

// with returns a copy of the query with one more parameter, and without the empty ones.
func with(query url.Values, name, value string) url.Values {
	out := url.Values{}
	maps.Copy(out, query)
	out.Set(name, value)
	maps.DeleteFunc(out, func(name string, _ []string) bool { return out.Get(name) == "" })
	return out
}

// Follower is told about a stream of events. An error from it ends the stream.
type Follower struct {
	Connected func() error // optional; no event after this call is missed
	Event     func(wire.Event) error
}

// Follow reads events after the id in the query's "after", or from now on.
// It takes up a broken stream where it left off.
func (c *Client) Follow(ctx context.Context, query url.Values, f Follower) error {
	after := query.Get("after")
	for {
		path := "/events/live?" + with(query, "after", after).Encode()
		err := c.call(ctx, Request{Method: http.MethodGet, Path: path}, func(response *http.Response) error {
			if f.Connected != nil {
				if err := f.Connected(); err != nil {
					return err
				}
			}
			return readEvents(response.Body, &after, f.Event)
		})
		if err != nil {
			return err
		}
	}
}

// readEvents returns nil when the stream ends or breaks. It keeps the id of the last whole message.
func readEvents(stream io.Reader, lastID *string, handle func(wire.Event) error) error {
	lines := bufio.NewReader(stream)
	id, data := *lastID, ""
	for line, broken := lines.ReadString('\n'); broken == nil; line, broken = lines.ReadString('\n') {
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			id = value
		case "data":
			data = value
		case "":
			if data != "" {
				var event wire.Event
				if err := json.Unmarshal([]byte(data), &event); err != nil {
					return err
				}
				if err := handle(event); err != nil {
					return err
				}
			}
			*lastID, data = id, ""
		}
	}
	return nil
}

// LogPart is a run's output from some offset on.
type LogPart struct {
	Text string
	Next int64 // the offset of the next read
	Open bool  // there may be more
}

// Log reads a run's log.
func (c *Client) Log(ctx context.Context, id task.RunID, offset int64) (part LogPart, err error) {
	r := Request{Method: http.MethodGet, Path: fmt.Sprintf("/runs/%d/log?offset=%d", id, offset)}
	err = c.call(ctx, r, func(response *http.Response) error {
		data, err := io.ReadAll(response.Body)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrAway, err)
		}
		part = LogPart{Text: string(data), Open: response.Header.Get(wire.RunOpenHeader) == "true"}
		part.Next, err = strconv.ParseInt(response.Header.Get(wire.LogOffsetHeader), 10, 64)
		return err
	})
	return part, err
}

// Download reads an answer that is not JSON.
func (c *Client) Download(ctx context.Context, path string) (data []byte, err error) {
	err = c.call(ctx, Request{Method: http.MethodGet, Path: path}, func(response *http.Response) error {
		if data, err = io.ReadAll(response.Body); err != nil {
			return fmt.Errorf("%w: %w", ErrAway, err)
		}
		return nil
	})
	return data, err
}
