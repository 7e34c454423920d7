// Package stream holds events, subscriptions and watchdogs, and every rule that moves them.
// It is pure: no storage, network, clock or randomness.
//
// A reply is judged in classify.go, the whole delivery policy is in policy.go,
// and what people do is in actions.go.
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
	Board  = "board"  // cards and runs
	System = "system" // subscriptions, profiles and watchdogs
)

// Event is one entry of the log. Ids only rise, and are never reused.
type Event struct {
	ID        int64
	Stream    string
	Kind      string
	Payload   json.RawMessage
	Actor     string
	TaskID    string // "" unless it is about a card
	RunID     int64  // 0 unless it is about a run
	About     string // the subscription that it is about, which never receives it
	CreatedAt time.Time

	// ErrorSummary takes the place of a delivery error in the payload when a viewer reads the event.
	ErrorSummary string
}

// Draft is an event that a user asks to append.
type Draft struct {
	Kind           string
	Payload        json.RawMessage
	IdempotencyKey string
}

// CleanAppend returns a user's append as it is stored, or refuses all of it.
func CleanAppend(stream string, drafts []Draft) (string, []Draft, error) {
	stream, err := limit.Name("stream", stream)
	switch {
	case err != nil:
		return "", nil, err
	case stream == Board || stream == System || stream == Imported:
		return "", nil, fault.Field("stream", "only Andon writes to the stream %s: choose another name", stream)
	case len(drafts) == 0:
		return "", nil, fault.Field("events", "events must have at least one event")
	}
	if err := limit.CheckBatch("events", len(drafts)); err != nil {
		return "", nil, err
	}
	cleaned := make([]Draft, len(drafts))
	for i, d := range drafts {
		if cleaned[i], err = d.clean(); err != nil {
			return "", nil, fmt.Errorf("event %d: %w", i+1, err)
		}
	}
	return stream, cleaned, nil
}

// clean drops the space between a payload's tokens. Its digits and the order of its keys stay.
func (d Draft) clean() (Draft, error) {
	var compact bytes.Buffer
	if len(d.Payload) == 0 {
		compact.WriteString("{}")
	} else if err := json.Compact(&compact, d.Payload); err != nil {
		return d, fault.Field("payload", "payload is not valid JSON: %v", err)
	}
	d.Payload = compact.Bytes()
	return d, cmp.Or(checkKind("kind", d.Kind), limit.Body.Check("payload", compact.String()), limit.CheckLine("idempotency_key", d.IdempotencyKey))
}

// CheckRepeat refuses a draft whose idempotency key belongs to an event with other content.
func (d Draft) CheckRepeat(first Event) error {
	if d.Kind != first.Kind || !bytes.Equal(d.Payload, first.Payload) {
		return fault.New(fault.Conflict, "the idempotency key %s belongs to event %d, which has another kind or payload", text.Quote(d.IdempotencyKey), first.ID)
	}
	return nil
}

var kindPattern = regexp.MustCompile(`^[A-Za-z0-9._/:-]+$`)

func checkKind(field, kind string) error {
	if len(kind) > 200 || !kindPattern.MatchString(kind) {
		return fault.Field(field, "%s %s is not a kind of event: use 1 to 200 of A-Z a-z 0-9 . _ - / :", field, text.Quote(kind))
	}
	return nil
}
