package task

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Verb names an action that a person can take on a card.
type Verb string

// The verbs.
const (
	VerbBlock          Verb = "block"
	VerbUnblock        Verb = "unblock"
	VerbPromote        Verb = "promote"
	VerbComplete       Verb = "complete"
	VerbRequestChanges Verb = "request-changes"
	VerbReclaim        Verb = "reclaim"
	VerbArchive        Verb = "archive"
	VerbReopen         Verb = "reopen"
	VerbApprove        Verb = "approve"
	VerbAssign         Verb = "assign"
	VerbComment        Verb = "comment"
	VerbHeartbeat      Verb = "heartbeat"
)

var allowedFrom = map[Verb][]Status{
	VerbBlock:          {Todo, Ready, Running},
	VerbUnblock:        {Blocked},
	VerbPromote:        {Triage, Blocked},
	VerbComplete:       {Triage, Todo, Ready, Running, Blocked, Review},
	VerbRequestChanges: {Review},
	VerbReclaim:        {Running},
	VerbArchive:        {Triage, Todo, Ready, Running, Blocked, Review, Done},
	VerbReopen:         {Done, Archived},
	VerbApprove:        {Review},
	VerbAssign:         Statuses,
	VerbComment:        Statuses,
	VerbHeartbeat:      {Running},
}

// Allows reports whether the verb applies to a card that has this status.
func (s Status) Allows(v Verb) bool {
	return slices.Contains(allowedFrom[v], s)
}

// require lets a person's action go ahead. It takes the card out of any trial.
func (c *Change) require(v Verb) error {
	switch status := c.Task.Status; {
	case status.Allows(v):
		c.endTrial(TrialEnd{Result: fmt.Sprintf("%s chose to %s it", c.Actor, v), ByPerson: true})
		return nil
	case status == Triage && v == VerbUnblock:
		return c.refuse(string(v), "decide what must change, then promote it with a note")
	default:
		return c.refuse(strings.Replace(string(v), "-changes", " changes to", 1), string(v)+" takes a card that is "+text.Or(allowedFrom[v]))
	}
}

// Block stops a card until a person releases it.
func Block(reason string, kind BlockKind) Action {
	return func(c *Change) error {
		why, err := askedBlockage(reason, kind)
		if err := cmp.Or(err, c.require(VerbBlock)); err != nil {
			return err
		}
		c.block(why, func() { c.record(EventBlocked, why.detail()) })
		return nil
	}
}

// Unblock gives a blocked card a fresh budget. It keeps the block history, so that a loop shows.
func Unblock(note string) Action {
	return func(c *Change) error {
		if err := cmp.Or(c.require(VerbUnblock), c.note("reason", note)); err != nil {
			return err
		}
		c.clearBudget()
		c.queue()
		c.record(EventUnblocked, Detail{})
		return nil
	}
}

// Promote queues a card and forgets its blocks, so it asks what has changed.
func Promote(note string) Action {
	return func(c *Change) error {
		if err := cmp.Or(c.require(VerbPromote), c.note("note", note)); err != nil {
			return err
		}
		if len(c.Task.BlockHistory) > 0 && strings.TrimSpace(note) == "" {
			return fault.Field("note", "%s has been blocked before, so promote needs a note that says what has changed", c.Task.ID)
		}
		c.clearHistory()
		c.queue()
		c.record(EventPromoted, Detail{})
		return nil
	}
}

// Complete marks a card as done by hand. From review that is its approval, and what the worker handed over stands.
func Complete(h Handoff) Action {
	return func(c *Change) error {
		h, err := h.clean()
		if err := cmp.Or(err, c.require(VerbComplete)); err != nil {
			return err
		}
		if c.Task.Status == Review {
			if h.Summary = cmp.Or(h.Summary, c.Task.Summary); h.Metadata == nil {
				h.Metadata = c.Task.Metadata
			}
		}
		c.finish(h)
		c.record(EventCompleted, Detail{Summary: h.Summary})
		return nil
	}
}

// Approve is [Complete] for a card in review only, with a comment.
func Approve(comment string) Action {
	return func(c *Change) error {
		if !c.Task.Status.Allows(VerbApprove) {
			return c.refuse("approve", "only a card in review is approved")
		}
		return cmp.Or(c.note("reason", comment), Complete(Handoff{})(c))
	}
}

// RequestChanges sends a card back from review. The next worker reads the reason.
func RequestChanges(reason string) Action {
	return func(c *Change) error {
		if err := cmp.Or(c.require(VerbRequestChanges), limit.Note.Require("reason", reason), c.note("reason", reason)); err != nil {
			return err
		}
		c.Task.Handoff = Handoff{}
		c.queue()
		c.record(EventChangesRequested, Detail{})
		return nil
	}
}

// Reclaim stops a card's worker and queues the card again, at no charge.
func Reclaim(c *Change) error {
	if err := c.require(VerbReclaim); err != nil {
		return err
	}
	c.queue()
	c.record(EventReclaimed, Detail{})
	return nil
}

// Archive takes a card off the board. Archiving it twice is harmless.
func Archive(c *Change) error {
	if c.require(VerbArchive) == nil {
		c.move(Archived)
		c.record(EventArchived, Detail{})
	}
	return nil
}

// Reopen queues a done or archived card as if it were new. Its runs and comments stay.
func Reopen(c *Change) error {
	if err := c.require(VerbReopen); err != nil {
		return err
	}
	c.clearHistory()
	c.Task.CompletedAt, c.Task.Handoff = never, Handoff{}
	c.queue()
	c.record(EventReopened, Detail{})
	return nil
}

// AddComment leaves a note for people and for the next worker.
func AddComment(body string) Action {
	return func(c *Change) error {
		return cmp.Or(limit.Note.Require("body", body), c.note("body", body))
	}
}

func (c *Change) finish(h Handoff) {
	c.clearHistory()
	h.Result = cmp.Or(h.Result, h.Summary)
	c.Task.CompletedAt, c.Task.Handoff, c.Task.LastError = c.Now, h, ""
	c.move(Done)
}

func (h Handoff) clean() (Handoff, error) {
	if h.Metadata = bytes.TrimSpace(h.Metadata); string(h.Metadata) == "null" {
		h.Metadata = nil
	}
	if len(h.Metadata) > 0 && (h.Metadata[0] != '{' || !json.Valid(h.Metadata)) {
		return h, fault.Field("metadata", `metadata must be a JSON object, such as {"rows": 12}`)
	}
	return h, cmp.Or(
		limit.Note.Check("summary", h.Summary),
		limit.Note.Check("result", h.Result),
		limit.Note.Check("metadata", string(h.Metadata)),
	)
}
