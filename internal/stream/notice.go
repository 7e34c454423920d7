package stream

import (
	"cmp"
	"encoding/json"
	"fmt"

	"andon/internal/text"
)

// NoticeKind names an event of the system stream.
type NoticeKind string

// The kinds of event on the system stream.
const (
	EventSkipped        NoticeKind = "stream/error-occurred"
	DeliveryHalted      NoticeKind = "stream/subscription-delivery-halted"
	DeliveryResumed     NoticeKind = "stream/subscription-delivery-resumed"
	DeliveryPaused      NoticeKind = "stream/subscription-delivery-paused"
	CursorMoved         NoticeKind = "stream/subscription-cursor-moved"
	SubscriptionRemoved NoticeKind = "stream/subscription-removed"
	LettersDiscarded    NoticeKind = "stream/dead-letters-discarded"
	WatchdogExpired     NoticeKind = "watchdog/expired"
)

// Notice is an event of the system stream. Each kind fills in what it knows.
type Notice struct {
	Kind         NoticeKind `json:"-"`
	Subscription string     `json:"subscription,omitempty"`
	Watchdog     string     `json:"watchdog,omitempty"`
	Key          string     `json:"key,omitempty"`
	EventID      int64      `json:"event_id,omitempty"`
	EventIDs     []int64    `json:"event_ids,omitempty"`
	Reason       string     `json:"reason,omitempty"`
	Cursor       *int64     `json:"cursor,omitempty"`
	Attempts     *int       `json:"attempts,omitempty"`
	Skip         bool       `json:"skip,omitempty"`
	From         *int64     `json:"from,omitempty"`
	To           *int64     `json:"to,omitempty"`
	Detail       string     `json:"detail,omitempty"`
	Error        string     `json:"error,omitempty"`
}

// Event turns the notice into an entry for the log.
func (n Notice) Event(actor string) Event {
	payload, _ := json.Marshal(n) // it holds only strings and numbers
	return Event{Stream: System, Kind: string(n.Kind), Payload: payload, Actor: actor, About: n.Subscription}
}

func noticeIn(e Event) Notice {
	n := Notice{Kind: NoticeKind(e.Kind), Attempts: new(0), From: new(int64(0)), To: new(int64(0))}
	_ = json.Unmarshal(e.Payload, &n) // the kind alone still says something
	return n
}

func (n Notice) describe() string {
	words := n.headline()
	if evidence := cmp.Or(n.Error, n.Detail); evidence != "" {
		words += ": " + evidence
	}
	return words
}

func (n Notice) headline() string {
	switch n.Kind {
	case EventSkipped:
		return fmt.Sprintf("%s set event %d aside as a dead letter", n.Subscription, n.EventID)
	case DeliveryHalted:
		return fmt.Sprintf("%s halted, as %s", n.Subscription, HaltReason(n.Reason).Words(*n.Attempts))
	case DeliveryResumed:
		return n.Subscription + " was resumed"
	case DeliveryPaused:
		return n.Subscription + " was paused"
	case CursorMoved:
		return fmt.Sprintf("the cursor of %s was moved from %d to %d", n.Subscription, *n.From, *n.To)
	case SubscriptionRemoved:
		return n.Subscription + " was removed"
	case LettersDiscarded:
		return fmt.Sprintf("%s discarded %s", n.Subscription, text.Count(len(n.EventIDs), "dead letter"))
	case WatchdogExpired:
		return "the watchdog " + n.Watchdog + " expired"
	default:
		return string(n.Kind)
	}
}
