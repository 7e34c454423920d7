package wire

import (
	"encoding/json"

	"andon/internal/stream"
)

// Event is one entry in the event log.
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
		ID:        e.ID,
		Stream:    e.Stream,
		Kind:      e.Kind,
		Payload:   e.Payload,
		Actor:     e.Actor,
		TaskID:    OrNull(e.TaskID),
		RunID:     OrNull(e.RunID),
		CreatedAt: unix(e.CreatedAt),
	}
}

// Event is the inverse of [FromEvent].
func (e Event) Event() stream.Event {
	return stream.Event{
		ID:        e.ID,
		Stream:    e.Stream,
		Kind:      e.Kind,
		Payload:   e.Payload,
		Actor:     e.Actor,
		TaskID:    OrZero(e.TaskID),
		RunID:     OrZero(e.RunID),
		CreatedAt: e.CreatedAt.Time(),
	}
}

// Append is the body of a request to append events to a stream. Either all of them are appended, or none.
type Append struct {
	Events []NewEvent `json:"events"`
}

// NewEvent is an event that a user appends.
type NewEvent struct {
	Kind           string          `json:"kind"`
	Payload        json.RawMessage `json:"payload,omitempty" doc:"Any JSON; {} by default. Its digits and the order of its keys are kept."`
	IdempotencyKey string          `json:"idempotency_key,omitempty" doc:"If an event of this stream has this key, its id is returned."`
}

// Appended is the response to an append.
type Appended struct {
	IDs []int64 `json:"ids"`
}

// Delivery is what a receiver gets in the json format.
type Delivery struct {
	Subscription string  `json:"subscription"`
	Events       []Event `json:"events"`
}

// SlackMessage is what a receiver gets in the slack format.
type SlackMessage struct {
	Text string `json:"text"`
}
