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

// Follower has the callbacks for a stream of events. An error from either one ends the stream.
type Follower struct {
	// Connected may be nil. It is called on each connection, and no event after that moment is missed.
	Connected func() error
	Event     func(wire.Event) error
}

// Follow reads the events after the id in the query's "after" parameter, or from now on if there is none.
// If the stream breaks, it reconnects and continues where it left off.
func (c *Client) Follow(ctx context.Context, query url.Values, f Follower) error {
	after := query.Get("after")
	for {
		path := "/events/live?" + withParameter(query, "after", after).Encode()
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

// readEvents parses server-sent events, and returns nil when the stream ends or breaks.
// It stores the id of each complete message in lastID.
func readEvents(stream io.Reader, lastID *string, handle func(wire.Event) error) error {
	lines := bufio.NewReader(stream)
	id := *lastID
	var data string
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return nil //nolint:nilerr // A broken stream is not a failure, because Follow reconnects.
		}
		field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		switch field {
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
			*lastID = id
			data = ""
		}
	}
}
