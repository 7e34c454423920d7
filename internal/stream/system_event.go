package stream

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"

	"andon/internal/task"
	"andon/internal/text"
)

// SystemEventKind is the kind of an event on the system stream.
type SystemEventKind string

// The kinds of event on the system stream. Each [task.GuardEvent] and [task.ScheduleEvent] is one too.
const (
	EventSkipped         SystemEventKind = "stream/error-occurred"
	DeliveryHalted       SystemEventKind = "stream/subscription-delivery-halted"
	DeliveryResumed      SystemEventKind = "stream/subscription-delivery-resumed"
	DeliveryPaused       SystemEventKind = "stream/subscription-delivery-paused"
	CursorMoved          SystemEventKind = "stream/subscription-cursor-moved"
	SubscriptionRemoved  SystemEventKind = "stream/subscription-removed"
	DeadLettersDiscarded SystemEventKind = "stream/dead-letters-discarded"
	WatchdogExpired      SystemEventKind = "watchdog/expired"
	AttentionRaised      SystemEventKind = "attention/raised"
	AttentionCleared     SystemEventKind = "attention/cleared"
)

// systemEventKinds lists every kind of event on the system stream, except for those of the package task.
var systemEventKinds = []SystemEventKind{
	EventSkipped, DeliveryHalted, DeliveryResumed, DeliveryPaused, CursorMoved, SubscriptionRemoved,
	DeadLettersDiscarded, WatchdogExpired, AttentionRaised, AttentionCleared,
}

// SystemEvent is an event on the system stream. Its JSON is the payload, and each kind uses a few of the fields.
// The file docs/events.md lists them.
type SystemEvent struct {
	Kind         SystemEventKind `json:"-"`
	Subscription string          `json:"subscription,omitempty"`
	Watchdog     string          `json:"watchdog,omitempty"`
	Profile      string          `json:"profile,omitempty"`
	Schedule     string          `json:"schedule,omitempty"`
	TaskID       task.ID         `json:"task_id,omitempty"`
	Type         string          `json:"type,omitempty"`
	Key          string          `json:"key,omitempty"`
	EventID      int64           `json:"event_id,omitempty"`
	EventIDs     []int64         `json:"event_ids,omitempty"`
	Reason       string          `json:"reason,omitempty"`
	Cursor       *int64          `json:"cursor,omitempty"`
	Attempts     *int            `json:"attempts,omitempty"`
	Skip         bool            `json:"skip,omitempty"`
	From         *int64          `json:"from,omitempty"`
	To           *int64          `json:"to,omitempty"`
	Until        int64           `json:"until,omitempty"` // Until is the end of a hold, in Unix seconds.
	Title        string          `json:"title,omitempty"`
	Evidence     string          `json:"evidence,omitempty"`
	Link         string          `json:"link,omitempty"`
	Detail       string          `json:"detail,omitempty"`
	Error        string          `json:"error,omitempty"`
	Removed      bool            `json:"removed,omitempty"` // Removed is true if a removal has blanked the event.

	// NeedsPerson is true in an attention/cleared event if what the item was about has only gone to another item.
	// Such an event is no all-clear, and must not look like one. See [Event.IsAllClear].
	NeedsPerson bool `json:"needs_person,omitempty"`

	// ErrorSummary is Error or Evidence without anything that a receiver said. It is stored beside the payload.
	ErrorSummary string `json:"-"`
}

// Event returns the entry to append to the log.
func (e SystemEvent) Event(actor string) Event {
	payload, _ := json.Marshal(e) // Encoding strings and integers cannot fail.
	return Event{
		Stream:       System,
		Kind:         string(e.Kind),
		Payload:      payload,
		Actor:        actor,
		About:        e.Subscription,
		ErrorSummary: e.ErrorSummary,
	}
}

// FromGuardEvent returns the system event that reports a change to a profile or to the whole board.
func FromGuardEvent(kind task.GuardEvent, g task.Guard) SystemEvent {
	e := SystemEvent{Kind: SystemEventKind(kind)}
	if g.Profile != task.WholeBoard {
		e.Profile = g.Profile
	}
	switch kind {
	case task.ProfileHeld:
		e.Until = g.HeldUntil.Unix()
		e.Error = g.Evidence
	case task.ProfileHalted:
		e.Reason = string(g.Halt)
		e.Error = g.Evidence
	}
	return e
}

// FromScheduleEvent returns the system event that reports a change to a schedule.
func FromScheduleEvent(kind task.ScheduleEvent, s task.ScheduleState) SystemEvent {
	e := SystemEvent{Kind: SystemEventKind(kind), Schedule: s.Name}
	if kind == task.EventScheduleSkipped || kind == task.EventScheduleHalted {
		e.TaskID = s.LastCard.ID
	}
	return e
}

// decodeSystemEvent decodes an entry of the system stream. It ignores an error, because the event can still be
// described by its kind. The pointers that headline dereferences are set even if the payload lacks their keys.
func decodeSystemEvent(entry Event) SystemEvent {
	e := SystemEvent{Kind: SystemEventKind(entry.Kind), Attempts: new(0), From: new(int64(0)), To: new(int64(0))}
	_ = json.Unmarshal(entry.Payload, &e)
	return e
}

// watchdogNotice is the type in the notice of a watchdog's miss, and in its all-clear.
const watchdogNotice = "watchdog"

// missedWatchdog returns the name of the watchdog whose miss, or the end of that, the event reports.
// It returns "" for any other event.
func (e Event) missedWatchdog() string {
	if e.Stream != System {
		return ""
	}
	switch report := decodeSystemEvent(e); {
	case report.Kind == WatchdogExpired:
		return report.Watchdog
	case (report.Kind == AttentionRaised || report.Kind == AttentionCleared) && report.Type == watchdogNotice:
		return report.Key
	default:
		return ""
	}
}

func (e SystemEvent) describe(actor string) string {
	if e.Kind == AttentionCleared {
		return e.describeCleared(actor)
	}
	description := e.headline()
	if evidence := cmp.Or(e.Evidence, e.Error, e.Detail); evidence != "" {
		description += ": " + text.Truncate(evidence, 600)
	}
	return description
}

func (e SystemEvent) headline() string {
	switch e.Kind {
	case EventSkipped:
		return fmt.Sprintf("%s set event %d aside as a dead letter", e.Subscription, e.EventID)
	case DeliveryHalted:
		return fmt.Sprintf("%s halted, as %s", e.Subscription, HaltReason(e.Reason).Describe(*e.Attempts))
	case DeliveryResumed:
		return e.Subscription + " was resumed"
	case DeliveryPaused:
		return e.Subscription + " was paused"
	case CursorMoved:
		return fmt.Sprintf("the cursor of %s was moved from %d to %d", e.Subscription, *e.From, *e.To)
	case SubscriptionRemoved:
		return e.Subscription + " was removed"
	case DeadLettersDiscarded:
		return fmt.Sprintf("%s discarded %s", e.Subscription, text.Count(len(e.EventIDs), "dead letter"))
	case WatchdogExpired:
		return "the watchdog " + e.Watchdog + " expired"
	case SystemEventKind(task.EventSchedulePaused), SystemEventKind(task.EventScheduleResumed):
		return fmt.Sprintf("the schedule %s was %s", e.Schedule, path.Base(string(e.Kind)))
	case SystemEventKind(task.EventScheduleSkipRequested):
		return "the schedule " + e.Schedule + " will skip its next time"
	case SystemEventKind(task.EventScheduleHalted):
		return "the schedule " + e.Schedule + " halted, as its cards keep failing"
	case SystemEventKind(task.EventScheduleSkipped):
		return fmt.Sprintf("the schedule %s created no card, as its last one, %s, is unfinished",
			e.Schedule, e.TaskID)
	case AttentionRaised:
		return cmp.Or(e.Title, removedNotice)
	case SystemEventKind(task.ProfileHalted):
		return fmt.Sprintf("the profile %s halted, as %s", e.Profile, task.HaltReason(e.Reason).Describe())
	case SystemEventKind(task.ProfileHeld), SystemEventKind(task.ProfilePaused), SystemEventKind(task.ProfileResumed):
		return fmt.Sprintf("the profile %s was %s", e.Profile, path.Base(string(e.Kind)))
	case SystemEventKind(task.BoardPaused), SystemEventKind(task.BoardResumed):
		return "the board was " + path.Base(string(e.Kind))
	default:
		return string(e.Kind)
	}
}
