package wire

import (
	"encoding/json"

	"andon/internal/stream"
)

// Event is one entry of the log.
type Event struct {
	ID        int64           `json:"id"`
	Stream    string          `json:"stream"`
	Kind      string          `json:"kind"`
	Payload   json.RawMessage `json:"payload"`
	Actor     string          `json:"actor"`
	TaskID    *string         `json:"task_id"`
	RunID     *int64          `json:"run_id"`
	CreatedAt Unix            `json:"created_at"`
}

// FromEvent converts an event.
func FromEvent(e stream.Event) Event {
	return Event{
		ID: e.ID, Stream: e.Stream, Kind: e.Kind, Payload: e.Payload, Actor: e.Actor,
		TaskID: OrNull(e.TaskID), RunID: OrNull(e.RunID), CreatedAt: unix(e.CreatedAt),
	}
}
