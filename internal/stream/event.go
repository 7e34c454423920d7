// Package stream holds the events of the log and the rules that apply to them.
// It is pure: no storage, network, clock or randomness.
package stream

import (
	"encoding/json"
	"time"
)

// Board is the stream of cards and runs.
const Board = "board"

// Event is one entry of the log. Ids only rise, and are never reused.
type Event struct {
	ID        int64
	Stream    string
	Kind      string
	Payload   json.RawMessage
	Actor     string
	TaskID    string // "" unless it is about a card
	RunID     int64  // 0 unless it is about a run
	CreatedAt time.Time
}
