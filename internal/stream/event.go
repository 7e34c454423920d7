package stream

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// The streams that only Andon writes to.
const (
	// Board has the events about cards and runs.
	Board = "board"
	// System has the events about profiles, schedules, subscriptions and watchdogs.
	System = "system"
	// Imported has what happened to imported cards on their old board. Those events are not new,
	// so watchdogs ignore them, and a filter selects them only if it names the stream exactly.
	Imported = "imported"
)

// Event is one entry in the log. Ids always increase, and are never reused.
type Event struct {
	ID      int64
	Stream  string
	Kind    string
	Payload json.RawMessage
	Actor   string
	// TaskID is the card that the event is about, or empty.
	TaskID string
	// RunID is the run that the event is about, or zero.
	RunID int64
	// About is the name of the subscription that the event is about, or empty. That subscription never receives it.
	About     string
	CreatedAt time.Time

	// ErrorSummary takes the place of a delivery error in the payload when a viewer reads the event.
	ErrorSummary string
	// TriggerDepth is the [task.Origin.TriggerDepth] of the card that the event, or the notice, is about.
	TriggerDepth int
}

// Draft is an event that a user asks to append.
type Draft struct {
	Kind           string
	Payload        json.RawMessage
	IdempotencyKey string
}

// CleanAppend validates a user's request to append events, and returns the stream's name and the drafts
// as they are stored. One invalid draft makes the whole request invalid.
func CleanAppend(stream string, drafts []Draft) (string, []Draft, error) {
	stream, err := CleanWritable("stream", stream)
	if err != nil {
		return "", nil, err
	}
	if len(drafts) == 0 {
		return "", nil, fault.Field("events", "events must have at least one event")
	}
	if err := limit.CheckBatch("events", len(drafts)); err != nil {
		return "", nil, err
	}
	cleaned := make([]Draft, len(drafts))
	for i, d := range drafts {
		cleaned[i], err = d.clean()
		if err != nil {
			return "", nil, fmt.Errorf("event %d: %w", i+1, err)
		}
	}
	return stream, cleaned, nil
}

// CleanWritable validates the name of a stream that a user or a hook appends to, and returns it as it is stored.
func CleanWritable(field, stream string) (string, error) {
	stream, err := limit.CleanName(field, stream)
	if err != nil {
		return "", err
	}
	if stream == Board || stream == System || stream == Imported {
		return "", fault.Field(field, "only Andon writes to the stream %s: choose another name", stream)
	}
	return stream, nil
}

// clean validates the draft, and removes the white space from its payload.
// It does not decode the payload, so every digit of a number and the order of the keys are preserved.
func (d Draft) clean() (Draft, error) {
	if len(d.Payload) == 0 {
		d.Payload = json.RawMessage("{}")
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, d.Payload); err != nil {
		return Draft{}, fault.Field("payload", "payload is not valid JSON: %v", err)
	}
	d.Payload = compact.Bytes()

	if err := checkKind("kind", d.Kind); err != nil {
		return Draft{}, err
	}
	if err := limit.Body.Check("payload", compact.String()); err != nil {
		return Draft{}, err
	}
	if err := limit.CheckLine("idempotency_key", d.IdempotencyKey); err != nil {
		return Draft{}, err
	}
	return d, nil
}

// CheckDuplicate returns an error if the draft differs from the stored event that has the same idempotency key.
func (d Draft) CheckDuplicate(stored Event) error {
	if d.Kind != stored.Kind || !bytes.Equal(d.Payload, stored.Payload) {
		return fault.New(fault.Conflict,
			"the idempotency key %s belongs to event %d, which has another kind or payload",
			text.Quote(d.IdempotencyKey), stored.ID)
	}
	return nil
}

const (
	maxKindBytes = 200
	kindChars    = `A-Za-z0-9._/:-`
)

var (
	kindPattern      = regexp.MustCompile(`^[` + kindChars + `]+$`)
	invalidKindChars = regexp.MustCompile(`[^` + kindChars + `]+`)
)

// ValidKind turns another program's name for a kind of event into a valid kind, changing as little as it can.
func ValidKind(kind string) string {
	kind = invalidKindChars.ReplaceAllString(kind, "_")
	return cmp.Or(kind[:min(len(kind), maxKindBytes)], "unknown")
}

func checkKind(field, kind string) error {
	if len(kind) > maxKindBytes || !kindPattern.MatchString(kind) {
		return fault.Field(field, "%s %s is not a kind of event: use 1 to %d of A-Z a-z 0-9 . _ - / :",
			field, text.Quote(kind), maxKindBytes)
	}
	return nil
}
