package stream

import (
	"time"
)

// Change is one step in a subscription's life. The caller fills in the state and the facts,
// applies an [Action], and then stores all of it, or none of it if the action failed.
type Change struct {
	Sub    Subscription
	Actor  string
	Now    time.Time
	Jitter float64 // random, from 0 to 1
	Log    Log     // filled in for a person's action

	Notices      []Notice
	Buried       []DeadLetter // new dead letters
	StillFailing *DeadLetter  // one whose redrive has failed
	Revived      []int64      // events that are dead letters no longer
}

// Log is what the log and the dead letters say about a subscription.
type Log struct {
	Head      int64
	Next      *Event  // the first event that waits
	StillDead []int64 // of the skip streak
	Receivers []string
}

// Action is a rule, ready to be applied to a subscription.
type Action func(*Change) error

func (c *Change) notify(kind NoticeKind, n Notice) {
	n.Kind, n.Subscription = kind, c.Sub.Name
	c.Notices = append(c.Notices, n)
}

// pass moves on from the events up to an id.
func (p *Progress) pass(id int64) {
	p.Cursor = max(p.Cursor, id)
	for len(p.Retaken) > 0 && p.Retaken[0] <= id {
		p.Retaken = p.Retaken[1:]
	}
}

// calm clears the counts that lead to a halt or a skip, and any wait.
func (p *Progress) calm() {
	p.Attempts, p.Strikes = 0, 0
	p.endBackoff()
}

func (p *Progress) endBackoff() {
	p.NextAttemptAt, p.RetryAfter = time.Time{}, time.Time{}
}
