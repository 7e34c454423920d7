package wire

import (
	"andon/internal/stream"
	"andon/internal/task"
)

// HooksPath starts the address of each hook. It is outside [Prefix], because a hook takes none of Andon's tokens.
const HooksPath = "/hooks/"

// HookURL returns the address to give to a hook's sender.
func HookURL(serverURL, name string) string {
	return serverURL + HooksPath + name
}

// Hook takes events from another program.
type Hook struct {
	Name          string            `json:"name"`
	URL           string            `json:"url"`
	Stream        string            `json:"stream"`
	Verify        task.Verification `json:"verify" enum:"github,standard,token"`
	Received      int               `json:"received" doc:"The number of events stored, without repeats."`
	ReceivedAt    *Unix             `json:"received_at"`
	Refused       int               `json:"refused"`
	RefusedAt     *Unix             `json:"refused_at"`
	RefusalReason *string           `json:"refusal_reason" doc:"Why the latest refused delivery was refused."`
}

// FromHook converts a hook.
func FromHook(h stream.HookStatus, serverURL string) Hook {
	return Hook{
		Name:          h.Name,
		URL:           HookURL(serverURL, h.Name),
		Stream:        h.Stream,
		Verify:        h.Verify,
		Received:      h.Received,
		ReceivedAt:    unixOrNull(h.ReceivedAt),
		Refused:       h.Refusals.Count,
		RefusedAt:     unixOrNull(h.Refusals.At),
		RefusalReason: OrNull(h.Refusals.Reason),
	}
}

// Received is a hook's answer to a delivery that it has stored.
type Received struct {
	EventID int64 `json:"event_id"`
	// Existed is true if the delivery repeats an earlier one.
	Existed bool `json:"existed"`
}
