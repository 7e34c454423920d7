package task

import (
	"fmt"
	"time"

	"andon/internal/text"
)

// Waiting says why a queued card is not running, and until when if that is known.
type Waiting struct {
	Reason WaitReason
	Detail string
	Until  time.Time
}

// WaitReason names what a card waits for.
type WaitReason string

// The reasons to wait.
const (
	WaitParents       WaitReason = "parents"
	WaitUnassigned    WaitReason = "unassigned"
	WaitScheduled     WaitReason = "scheduled"
	WaitBackoff       WaitReason = "backoff"
	WaitPreviousRun   WaitReason = "previous_run"
	WaitProfileHeld   WaitReason = "profile_held"
	WaitProfileHalted WaitReason = "profile_halted"
	WaitProfilePaused WaitReason = "profile_paused"
	WaitProfileFull   WaitReason = "profile_full"
	WaitBoardFull     WaitReason = "board_full"
	WaitBoardPaused   WaitReason = "board_paused"
)

// WhyWaiting returns what keeps a queued card from being claimed, or nil if nothing does.
// For a card in todo, parent is the open parent that is most worth naming.
func (p *Policy) WhyWaiting(t Task, parent Ref, load Load, now time.Time) *Waiting {
	if !t.Status.Queued() {
		return nil
	}
	switch gate := p.WhyProfileWaits(t.Assignee, load, now); {
	case t.OpenParents > 0:
		return &Waiting{Reason: WaitParents, Detail: parentsDetail(parent, t.OpenParents)}
	case gate != nil && gate.Reason == WaitUnassigned:
		return gate
	case gate != nil && gate.Reason == WaitProfileHeld && gate.outlasts(t.NotBefore()):
		return gate
	case t.ScheduledAt.After(now) && t.ScheduledAt.After(t.RetryAt):
		return &Waiting{Reason: WaitScheduled, Detail: "scheduled to start", Until: t.ScheduledAt}
	case gate != nil && gate.outlasts(t.RetryAt):
		return gate
	case t.RetryAt.After(now):
		return &Waiting{Reason: WaitBackoff, Detail: p.backoffDetail(t), Until: t.RetryAt}
	case t.OpenRun != 0:
		return &Waiting{Reason: WaitPreviousRun, Detail: "waits for its last worker to stop"}
	default:
		return gate
	}
}

// outlasts reports whether the wait is sure to go on after a time, unless a person ends it.
func (w Waiting) outlasts(t time.Time) bool {
	return w.Reason == WaitProfileHalted || w.Reason == WaitProfilePaused || w.Reason == WaitBoardPaused ||
		(w.Reason == WaitProfileHeld && w.Until.After(t))
}

// WhyProfileWaits returns what keeps every card of an assignee from being claimed, or nil if nothing does.
func (p *Policy) WhyProfileWaits(assignee string, load Load, now time.Time) *Waiting {
	name := p.ProfileFor(assignee)
	g, board := load.Guard(name), load.Guard(WholeBoard)
	switch state := g.State(now); {
	case name == "":
		return &Waiting{Reason: WaitUnassigned, Detail: "waits for an assignee"}
	case state == Halted:
		return &Waiting{Reason: WaitProfileHalted, Detail: fmt.Sprintf("%s is halted, as %s", name, g.Reason(now))}
	case state == Paused:
		return &Waiting{Reason: WaitProfilePaused, Detail: fmt.Sprintf("%s was %s", name, g.Reason(now))}
	case board.State(now) == Paused:
		return &Waiting{Reason: WaitBoardPaused, Detail: "the board was " + board.Reason(now)}
	case state == Held:
		return &Waiting{Reason: WaitProfileHeld, Detail: fmt.Sprintf("%s is held, as %s; the hold ends", name, g.Reason(now)), Until: g.HeldUntil}
	case load.probationEnd(g).After(now):
		return &Waiting{Reason: WaitProfileFull, Detail: fmt.Sprintf("waits while %s tries one card first", name)}
	case len(load.Slots) >= p.capOf(name) && load.OpenRuns(name) >= p.capOf(name):
		return &Waiting{Reason: WaitProfileFull, Detail: fmt.Sprintf("waits for %s, which runs %s at a time", name, text.Count(p.capOf(name), "card"))}
	case len(load.Slots) >= p.MaxInProgress:
		return &Waiting{Reason: WaitBoardFull, Detail: fmt.Sprintf("waits for a free worker (%d of %d busy)", len(load.Slots), p.MaxInProgress)}
	default:
		return nil
	}
}

func (p *Policy) backoffDetail(t Task) string {
	if t.LastOutcome == RateLimited {
		return "hit a rate limit, and tries again"
	}
	return fmt.Sprintf("attempt %d of %d starts", t.Failures+1, max(p.LimitOf(t).Attempts, t.Failures+1))
}

func parentsDetail(parent Ref, open int) string {
	detail := fmt.Sprintf("waits for “%s” (%s)", text.Truncate(text.Line(parent.Title), 60), parent.ID)
	switch {
	case parent.Status == Archived:
		detail += ", which was archived unfinished"
	case parent.Status.NeedsPerson():
		detail += ", which is " + parent.Status.Phrase()
	}
	if open > 1 {
		detail += ", and " + text.Count(open-1, "more parent")
	}
	return detail
}
