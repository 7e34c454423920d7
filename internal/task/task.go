// Package task holds cards, runs and profiles, and every rule that moves them.
// It is pure: state, a fact and the time go in; new state and events come out.
//
// Start with [Change]. What people do is in actions.go, what workers do in tools.go,
// and the whole retry policy in breaker.go.
package task

import (
	"encoding/json"
	"strings"
	"time"
)

// ID is a card's public name, such as t_3fa9c2d1.
type ID string

// ParseID reads an id as a person typed it.
func ParseID(s string) ID {
	return ID(strings.ToLower(strings.TrimSpace(s)))
}

// Task is a card: a unit of work.
type Task struct {
	Seq            int64 // its place in the order of creation
	ID             ID
	IdempotencyKey string
	CreatedBy      string
	CreatedAt      time.Time
	Origin
	Settings
	State
}

// State is what the rules keep about a card.
type State struct {
	Status      Status
	Since       time.Time // when it took this status
	StartedAt   time.Time // of its first run
	CompletedAt time.Time // stays set when a done card is archived
	OpenParents int
	OpenRun     RunID // 0: none
	Attempts    int

	Failures    int // charged runs since it was last released
	LostRuns    int // stale and interrupted ones
	RateLimits  int // rate-limited ones
	RetryAt     time.Time
	LastError   string
	LastOutcome Outcome // of the run that left that error

	Block        BlockInfo // why it is blocked or in triage
	BlockHistory []Cause
	OnTrial      Cause // the incident whose other cards wait for its next run

	Handoff
}

// Handoff is what finished work leaves for people, and for the cards that follow it.
type Handoff struct {
	Summary  string
	Result   string
	Metadata json.RawMessage
}

// Finished reports whether the card releases its children: it is done, or was archived when done.
func (t Task) Finished() bool {
	return !t.CompletedAt.IsZero()
}

// InactiveSince reports whether the card has been done or archived since a time, with no worker left.
func (t Task) InactiveSince(before time.Time) bool {
	return (t.Status == Done || t.Status == Archived) && t.OpenRun == 0 && !t.Since.After(before)
}

// NotBefore is the earliest time at which the card may run.
func (t Task) NotBefore() time.Time {
	if t.ScheduledAt.After(t.RetryAt) {
		return t.ScheduledAt
	}
	return t.RetryAt
}

// WakeAt is when a ready card that waits for a time may run, or zero for any other card.
func (t Task) WakeAt(now time.Time) time.Time {
	if t.Status == Ready && t.NotBefore().After(now) {
		return t.NotBefore()
	}
	return never
}

// Ref names a card where its whole record is not needed.
type Ref struct {
	ID     ID
	Title  string
	Status Status
}

// Comment is a note on a card. Workers read them.
type Comment struct {
	Author    string
	Body      string
	CreatedAt time.Time
}
