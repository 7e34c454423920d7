package task

import (
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Dispatcher is the actor of the changes that no person or worker asked for.
const Dispatcher = "dispatcher"

// Change is one step in a card's life. The caller fills in the state and the facts,
// applies an [Action], and then stores all of it, or none of it if the action failed.
type Change struct {
	Task  Task
	Run   *Run  // the card's open run, if it has one
	Guard Guard // of that run's profile

	Policy *Policy
	Actor  string
	Now    time.Time
	Jitter float64 // random, from 0 to 1

	Events      []Event
	Comments    []Comment
	GuardEvents []GuardEvent
	TrialEnd    *TrialEnd
}

// Action is a rule, ready to be applied to a card.
type Action func(*Change) error

func (c *Change) record(kind EventKind, detail Detail) {
	detail.Status = c.Task.Status
	c.Events = append(c.Events, Event{Kind: kind, Detail: detail})
}

// recordOfRun records an event that belongs to the card's run.
func (c *Change) recordOfRun(kind EventKind, detail Detail) {
	detail.Attempt = c.Run.Attempt
	c.record(kind, detail)
	c.Events[len(c.Events)-1].RunID = c.Run.ID
}

// note leaves a comment, unless it is blank.
func (c *Change) note(field, body string) error {
	if strings.TrimSpace(body) == "" {
		return nil
	}
	if err := limit.Note.Check(field, body); err != nil {
		return err
	}
	body = text.LF(body)
	c.Comments = append(c.Comments, Comment{Author: c.Actor, Body: body, CreatedAt: c.Now})
	c.record(EventCommented, Detail{Note: body})
	return nil
}

// move is the one place where a card's status changes.
func (c *Change) move(to Status) {
	t := &c.Task
	if t.Status == to {
		return
	}
	if t.Status == Running && c.Run.Open() {
		c.Run.Stop = Reclaimed // no worker outlives its card's time in running
	}
	if to != Blocked && to != Triage {
		t.Block = BlockInfo{}
	}
	t.Status, t.Since = to, c.Now
}

// queue puts the card where its parents allow.
func (c *Change) queue() {
	if c.Task.OpenParents > 0 {
		c.move(Todo)
	} else {
		c.move(Ready)
	}
}

// refuse explains that the card's status forbids something.
func (c *Change) refuse(what, advice string) error {
	return fault.New(fault.Conflict, "cannot %s %s: it is %s; %s", what, c.Task.ID, c.Task.Status.Phrase(), advice)
}
