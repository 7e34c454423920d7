package stream

import (
	"crypto/sha256"
	"fmt"
)

// Batch is the events to send in one call.
type Batch struct {
	// Sub is the subscription as it was when the events were read.
	Sub    Subscription
	Events []Event
	// Titles maps the ids of the cards that the events are about to their titles. The JSON format does not need it.
	Titles map[string]string
	// Redrive is true if the batch is one dead letter that is being sent again.
	Redrive bool
	// Outdated is true if that dead letter is a notice or an all-clear, and its item has had another since.
	// It then arrives out of order, and must not be taken for the latest news.
	Outdated bool
	// Bypassed is the event before the batch, if the batch is sent to find out whether that event is at fault.
	Bypassed *Event
}

const (
	maxBatchBytes = 1 << 20
	// eventOverhead is an upper bound on the bytes of JSON that an event needs besides its text and its payload.
	eventOverhead = 400
)

// BatchLimit returns how many events may be sent in the call that starts with the given event id.
func (s Subscription) BatchLimit(first int64) int {
	if first <= s.UnbatchedThrough || len(s.Requeued) > 0 {
		return 1
	}
	return s.BatchSize
}

// ByteBudget keeps a batch within its limit in bytes. The zero value is ready for an empty batch.
type ByteBudget struct {
	used int
}

// Add counts one more event, and reports whether it fits. The first event always does, however large it is.
func (b *ByteBudget) Add(e Event) bool {
	first := b.used == 0
	b.used += eventOverhead + len(e.Stream) + len(e.Kind) + len(e.Actor) + len(e.Payload)
	return first || b.used <= maxBatchBytes
}

// MessageID returns the value of the webhook-id header. It is the same each time that the same events are sent.
func (b Batch) MessageID() string {
	sum := sha256.New()
	fmt.Fprint(sum, b.Sub.Name)
	for _, e := range b.Events {
		fmt.Fprintf(sum, " %d@%d", e.ID, e.CreatedAt.UnixMilli())
	}
	return fmt.Sprintf("msg_%.16x", sum.Sum(nil))
}

// NeedsReadyCheck reports whether the check of ready_url must pass before the batch is sent.
// That is so until the current receiver has accepted its first batch.
func (b Batch) NeedsReadyCheck() bool {
	return b.Sub.ReadyURL != "" && b.Sub.DeliveredAt.IsZero()
}
