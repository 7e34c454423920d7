package wire

import "andon/internal/stream"

// DeadLetter is an event that a subscription has skipped.
type DeadLetter struct {
	Event     Event  `json:"event"`
	Error     string `json:"error"`
	Redriving bool   `json:"redriving" doc:"Whether it is waiting to be sent again."`
	CreatedAt Unix   `json:"created_at"`
}

// FromDeadLetter converts a dead letter.
func FromDeadLetter(l stream.DeadLetter) DeadLetter {
	return DeadLetter{Event: FromEvent(l.Event), Error: l.Error, Redriving: l.Redrive, CreatedAt: unix(l.CreatedAt)}
}

// DeadLetterSelection selects some dead letters by their event ids, or all of them.
type DeadLetterSelection struct {
	EventIDs []int64 `json:"event_ids,omitempty"`
	All      bool    `json:"all,omitempty"`
}

// Count says how many things an action affected.
type Count struct {
	Count int `json:"count"`
}
