package client

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"andon/internal/wire"
)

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
