package stream

import (
	"crypto/sha256"
	"fmt"
)

// Batch is the events of one call, with the subscription as it stood when they were read.
type Batch struct {
	Sub     Subscription
	Events  []Event
	Titles  map[string]string // of the cards that they are about, for a readable format
	Redrive bool              // it is one dead letter
}

const (
	batchBytes    = 1 << 20
	eventOverhead = 400 // more than the keys, ids and envelope that go with an event
)

// BatchLimit is how many events the call that starts with this one may carry.
func (s Subscription) BatchLimit(first int64) int {
	if first <= s.PinnedThrough || len(s.Retaken) > 0 {
		return 1
	}
	return s.BatchSize
}

// Room counts the bytes of a batch.
type Room struct{ used int }

// Takes reports whether one more event fits. The first always does.
func (r *Room) Takes(e Event) bool {
	first := r.used == 0
	r.used += eventOverhead + len(e.Stream) + len(e.Kind) + len(e.Actor) + len(e.Payload)
	return first || r.used <= batchBytes
}

// MessageID is the same whenever the same events are sent again.
func (b Batch) MessageID() string {
	sum := sha256.New()
	fmt.Fprint(sum, b.Sub.Name)
	for _, e := range b.Events {
		fmt.Fprintf(sum, " %d@%d", e.ID, e.CreatedAt.UnixMilli())
	}
	return fmt.Sprintf("msg_%.16x", sum.Sum(nil))
}

// NeedsProbe reports whether ready_url must say yes before the batch is sent: until the target has taken one.
func (b Batch) NeedsProbe() bool {
	return b.Sub.ReadyURL != "" && b.Sub.DeliveredAt.IsZero()
}
