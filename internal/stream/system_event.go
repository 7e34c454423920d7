package stream

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// NoticeKind names an event of the system stream.
type NoticeKind string

// The kinds of event on the system stream, besides each [task.GuardEvent].
const (
	EventSkipped        NoticeKind = "stream/error-occurred"
	DeliveryHalted      NoticeKind = "stream/subscription-delivery-halted"
	DeliveryResumed     NoticeKind = "stream/subscription-delivery-resumed"
	DeliveryPaused      NoticeKind = "stream/subscription-delivery-paused"
	CursorMoved         NoticeKind = "stream/subscription-cursor-moved"
	SubscriptionRemoved NoticeKind = "stream/subscription-removed"
	LettersDiscarded    NoticeKind = "stream/dead-letters-discarded"
	WatchdogExpired     NoticeKind = "watchdog/expired"
	ScheduleSkipped     NoticeKind = "schedule/skipped"
	AttentionRaised     NoticeKind = "attention/raised"
)

// Notice is an event of the system stream. Each kind fills in what it knows.
type Notice struct {
	Kind         NoticeKind `json:"-"`
	Subscription string     `json:"subscription,omitempty"`
	Watchdog     string     `json:"watchdog,omitempty"`
	Profile      string     `json:"profile,omitempty"`
	Schedule     string     `json:"schedule,omitempty"`
	TaskID       task.ID    `json:"task_id,omitempty"`
	Type         string     `json:"type,omitempty"`
	Key          string     `json:"key,omitempty"`
	EventID      int64      `json:"event_id,omitempty"`
	EventIDs     []int64    `json:"event_ids,omitempty"`
	Reason       string     `json:"reason,omitempty"`
	Cursor       *int64     `json:"cursor,omitempty"`
	Attempts     *int       `json:"attempts,omitempty"`
	Skip         bool       `json:"skip,omitempty"`
	From         *int64     `json:"from,omitempty"`
	To           *int64     `json:"to,omitempty"`
	Until        int64      `json:"until,omitempty"` // Unix seconds
	Title        string     `json:"title,omitempty"`
	Evidence     string     `json:"evidence,omitempty"`
	Link         string     `json:"link,omitempty"`
	Detail       string     `json:"detail,omitempty"`
	Error        string     `json:"error,omitempty"`

	// ErrorSummary is Error or Evidence without anything that a receiver said. It is stored beside the payload.
	ErrorSummary string `json:"-"`
}

// Event turns the notice into an entry for the log.
func (n Notice) Event(actor string) Event {
	payload, _ := json.Marshal(n) // it holds only strings and numbers
	return Event{
		Stream: System, Kind: string(n.Kind), Payload: payload, Actor: actor,
		About: n.Subscription, ErrorSummary: n.ErrorSummary,
	}
}

// GuardNotice tells of a change to a profile or to the board.
func GuardNotice(kind task.GuardEvent, g task.Guard) Notice {
	n := Notice{Kind: NoticeKind(kind), Profile: strings.TrimPrefix(g.Profile, task.WholeBoard)}
	switch kind {
	case task.ProfileHeld:
		n.Until, n.Error = g.HeldUntil.Unix(), g.Evidence
	case task.ProfileHalted:
		n.Reason, n.Error = string(g.Halt), g.Evidence
	}
	return n
}

func noticeIn(e Event) Notice {
	n := Notice{Kind: NoticeKind(e.Kind), Attempts: new(0), From: new(int64(0)), To: new(int64(0))}
	_ = json.Unmarshal(e.Payload, &n) // the kind alone still says something
	return n
}

func (n Notice) describe() string {
	words := n.headline()
	if evidence := cmp.Or(n.Evidence, n.Error, n.Detail); evidence != "" {
		words += ": " + text.Truncate(evidence, 600)
	}
	return words
}

func (n Notice) headline() string {
	switch n.Kind {
	case EventSkipped:
		return fmt.Sprintf("%s set event %d aside as a dead letter", n.Subscription, n.EventID)
	case DeliveryHalted:
		return fmt.Sprintf("%s halted, as %s", n.Subscription, HaltReason(n.Reason).Describe(*n.Attempts))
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
	case ScheduleSkipped:
		return fmt.Sprintf("the schedule %s made no card, as its last one, %s, is unfinished", n.Schedule, n.TaskID)
	case AttentionRaised:
		return n.Title
	case NoticeKind(task.ProfileHalted):
		return fmt.Sprintf("the profile %s halted, as %s", n.Profile, task.HaltReason(n.Reason).Describe())
	case NoticeKind(task.ProfileHeld), NoticeKind(task.ProfilePaused), NoticeKind(task.ProfileResumed):
		return fmt.Sprintf("the profile %s was %s", n.Profile, path.Base(string(n.Kind)))
	case NoticeKind(task.BoardPaused), NoticeKind(task.BoardResumed):
		return "the board was " + path.Base(string(n.Kind))
	default:
		return string(n.Kind)
	}
}
