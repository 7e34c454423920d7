package task

import (
	"cmp"
	"fmt"
	"strings"

	"andon/internal/text"
)

// EventKind names what happened to a card. Each [Outcome] is also a kind.
type EventKind string

// The kinds of event on the board stream.
const (
	EventCreated          EventKind = "created"
	EventPromoted         EventKind = "promoted"
	EventClaimed          EventKind = "claimed"
	EventSpawned          EventKind = "spawned"
	EventHeartbeat        EventKind = "heartbeat"
	EventCommented        EventKind = "commented"
	EventEdited           EventKind = "edited"
	EventAssigned         EventKind = "assigned"
	EventLinked           EventKind = "linked"
	EventUnlinked         EventKind = "unlinked"
	EventUnblocked        EventKind = "unblocked"
	EventAttached         EventKind = "attached"
	EventChangesRequested EventKind = "changes_requested"
	EventArchived         EventKind = "archived"
	EventReopened         EventKind = "reopened"
	EventGuarded          EventKind = "respawn_guarded"
	EventGaveUp           EventKind = "gave_up"
	EventBlockLoop        EventKind = "block_loop_detected"

	EventCompleted = EventKind(Completed)
	EventBlocked   = EventKind(RunBlocked)
	EventReclaimed = EventKind(Reclaimed)
)

// Event is one entry of a card's history.
type Event struct {
	Kind   EventKind
	RunID  RunID // 0 unless it belongs to a run
	Detail Detail
}

// Detail is an event's payload. Each kind fills in what it knows.
type Detail struct {
	Status         Status      `json:"status"` // the card's, after the event
	Title          string      `json:"title,omitempty"`
	Assignee       string      `json:"assignee,omitempty"`
	Attempt        int         `json:"attempt,omitempty"`
	PID            int         `json:"pid,omitempty"`
	Parent         ID          `json:"parent_id,omitempty"`
	Fields         []string    `json:"fields,omitempty"`
	Filename       string      `json:"filename,omitempty"`
	Note           string      `json:"note,omitempty"`
	Summary        string      `json:"summary,omitempty"`
	Reason         string      `json:"reason,omitempty"`
	BlockKind      BlockKind   `json:"kind,omitempty"`
	Failures       *int        `json:"failures,omitempty"`
	EffectiveLimit int         `json:"effective_limit,omitempty"`
	LimitSource    LimitSource `json:"limit_source,omitempty"`
	Blocks         int         `json:"blocks,omitempty"`
	Until          int64       `json:"until,omitempty"` // Unix seconds
	Error          string      `json:"error,omitempty"`
	Cause          Cause       `json:"cause,omitempty"`
}

// Describe says in one line what an event of this kind tells.
func (d Detail) Describe(kind EventKind) string {
	what, evidence := d.headline(kind), cmp.Or(d.Error, d.Reason, d.Summary, d.Note, d.Title, d.Filename)
	if same := map[Outcome]string{SpawnFailed: notStarted, CheckFailed: checkFailed}[Outcome(kind)]; same != "" {
		evidence = strings.TrimPrefix(evidence, same+": ") // the headline has said so
	}
	if evidence == "" {
		return what
	}
	return what + ": " + text.Line(text.Truncate(evidence, 500))
}

func (d Detail) headline(kind EventKind) string {
	words := strings.ReplaceAll(string(kind), "_", " ")
	switch kind {
	case EventClaimed:
		return fmt.Sprintf("attempt %d started on %s", d.Attempt, d.Assignee)
	case EventSpawned:
		return fmt.Sprintf("attempt %d runs as process %d", d.Attempt, d.PID)
	case EventEdited:
		return "edited " + strings.Join(d.Fields, ", ")
	case EventAssigned:
		return "assigned to " + cmp.Or(d.Assignee, "nobody")
	case EventLinked:
		return fmt.Sprintf("linked to parent %s", d.Parent)
	case EventUnlinked:
		return fmt.Sprintf("unlinked from parent %s", d.Parent)
	case EventPromoted, EventUnblocked, EventChangesRequested, EventReopened:
		return fmt.Sprintf("%s, now %s", words, d.Status.Phrase())
	case EventGuarded:
		return fmt.Sprintf("attempt %d put %s on hold", d.Attempt, d.Assignee)
	case EventGaveUp:
		return fmt.Sprintf("gave up at attempt %d", d.Attempt)
	case EventBlockLoop:
		return "sent to triage after " + text.Count(d.Blocks, "block")
	}
	if d.Attempt > 0 && kind != EventHeartbeat {
		return fmt.Sprintf("attempt %d %s", d.Attempt, Outcome(kind).Phrase())
	}
	return words
}
