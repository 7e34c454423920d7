package stream

import (
	"time"

	"andon/internal/task"
)

// HookStatus is a hook as people see it.
type HookStatus struct {
	Name string
	task.Hook
	// Received counts the events that the hook has stored, and ReceivedAt is when it stored the latest.
	Received   int
	ReceivedAt time.Time
	Refusals   Refusals
}

// Refusals counts the deliveries that a hook has refused, and describes the latest.
type Refusals struct {
	Count  int
	Reason string
	At     time.Time
}

// IsRefusing reports whether the latest delivery was refused.
func (h HookStatus) IsRefusing() bool {
	return h.Refusals.At.After(h.ReceivedAt)
}
