package task

import (
	"cmp"
	"fmt"
	"strings"

	"andon/internal/text"
)

// EventKind says what happened to a card. When a run closes, its [Outcome] is the kind of its event.
type EventKind string

// The kinds of event on the board stream.
const (
	EventCreated       EventKind = "created"
	EventPromoted      EventKind = "promoted"
	EventClaimed       EventKind = "claimed"
	EventSpawned       EventKind = "spawned"
	EventHeartbeat     EventKind = "heartbeat"
	EventCommented     EventKind = "commented"
	EventEdited        EventKind = "edited"
	EventAssigned      EventKind = "assigned"
	EventLinked        EventKind = "linked"
	EventUnlinked      EventKind = "unlinked"
	EventUnblocked     EventKind = "unblocked"
	EventAttached      EventKind = "attached"
	EventLandRequested EventKind = "land_requested"
	EventResolved      EventKind = "resolved"
	EventArchived      EventKind = "archived"
	EventReopened      EventKind = "reopened"
	EventKilled        EventKind = "killed"
	EventPlanApproved  EventKind = "plan_approved"
	EventProfileHeld   EventKind = "respawn_guarded" // The card's run put its profile on hold.
	EventGaveUp        EventKind = "gave_up"
	EventBlockLoop     EventKind = "block_loop_detected"

	// These events are the record of a removal. They never say what was removed, only its id.

	EventRemoved           EventKind = "removed"
	EventCommentRemoved    EventKind = "comment_removed"
	EventAttachmentRemoved EventKind = "attachment_removed"

	// A person's action can have the same effect as these outcomes, and then has the same kind of event.

	EventCompleted        = EventKind(Completed)
	EventBlocked          = EventKind(RunBlocked)
	EventReclaimed        = EventKind(Reclaimed)
	EventApproved         = EventKind(Approved)
	EventChangesRequested = EventKind(ChangesRequested)
)

// EventKinds lists every kind of event on the board stream, except for the [Outcomes].
var EventKinds = []EventKind{
	EventCreated, EventPromoted, EventClaimed, EventSpawned, EventHeartbeat, EventCommented, EventEdited, EventAssigned,
	EventLinked, EventUnlinked, EventUnblocked, EventAttached, EventArchived, EventReopened,
	EventProfileHeld, EventGaveUp, EventBlockLoop, EventRemoved, EventCommentRemoved, EventAttachmentRemoved,
	EventKilled, EventLandRequested, EventResolved, EventPlanApproved,
}

// Event is one entry in a card's history.
type Event struct {
	Kind EventKind
	// RunID is zero unless the event belongs to a run.
	RunID  RunID
	Detail Detail
}

// Detail is an event's payload. Every event has a status, and each kind of event uses a few of the other fields.
type Detail struct {
	Status         Status      `json:"status"` // Status is the card's status after the event.
	Title          string      `json:"title,omitempty"`
	Assignee       string      `json:"assignee,omitempty"`
	Attempt        int         `json:"attempt,omitempty"`
	Stage          Stage       `json:"stage,omitempty"`
	Commit         string      `json:"commit,omitempty"`
	PID            int         `json:"pid,omitempty"`
	Parent         ID          `json:"parent_id,omitempty"`
	PartOf         ID          `json:"part_of,omitempty"` // PartOf is the card's own card, if it is a step.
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
	Until          int64       `json:"until,omitempty"` // Until is the end of a hold, in Unix seconds.
	Error          string      `json:"error,omitempty"`
	Warning        string      `json:"warning,omitempty"`
	Cause          Cause       `json:"cause,omitempty"`
	CommentID      int64       `json:"comment_id,omitempty"`
	AttachmentID   int64       `json:"attachment_id,omitempty"`
	Removed        bool        `json:"removed,omitempty"` // Removed is true if a removal has blanked the event.
}

// maxDescribedText is how many characters of an error, a reason or a note a description includes.
const maxDescribedText = 500

// Describe returns a one-line description of an event that has this payload and the given kind.
func (d Detail) Describe(kind EventKind) string {
	headline := d.headline(kind)
	evidence := cmp.Or(d.Error, d.Reason, d.Summary, d.Note, d.Title, d.Filename)

	// These errors start by saying what the headline has already said.
	switch Outcome(kind) {
	case SpawnFailed:
		evidence = strings.TrimPrefix(evidence, spawnFailedPrefix+": ")
	case LandFailed:
		evidence = strings.TrimPrefix(evidence, landFailedPrefix+": ")
	case CheckFailed:
		evidence = strings.TrimPrefix(evidence, checkFailedPrefix+": ")
	}
	if evidence == "" {
		return headline
	}
	return headline + ": " + text.SingleLine(text.Truncate(evidence, maxDescribedText))
}

func (d Detail) headline(kind EventKind) string {
	label := strings.ReplaceAll(string(kind), "_", " ")
	if d.Removed {
		return label + ": " + RemovedText
	}
	switch kind {
	case EventCommentRemoved:
		return fmt.Sprintf("removed comment %d", d.CommentID)
	case EventAttachmentRemoved:
		return fmt.Sprintf("removed attachment %d", d.AttachmentID)
	case EventLandRequested:
		return "queued to land"
	case EventClaimed:
		if d.Stage == StageLand {
			return fmt.Sprintf("attempt %d started to land it", d.Attempt)
		}
		if d.Stage == StageReview {
			return fmt.Sprintf("attempt %d started as a review by %s", d.Attempt, d.Assignee)
		}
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
		return fmt.Sprintf("%s, now %s", label, d.Status.Phrase())
	case EventProfileHeld:
		return fmt.Sprintf("attempt %d put %s on hold", d.Attempt, d.Assignee)
	case EventKilled:
		return fmt.Sprintf("killed what was left of attempt %d", d.Attempt)
	case EventGaveUp:
		return fmt.Sprintf("gave up at attempt %d", d.Attempt)
	case EventBlockLoop:
		return "sent to triage after " + text.Count(d.Blocks, "block")
	}
	if d.Attempt > 0 && kind != EventHeartbeat {
		return fmt.Sprintf("attempt %d %s", d.Attempt, Outcome(kind).Phrase())
	}
	return label
}
